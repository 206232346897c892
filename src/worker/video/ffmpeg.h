#pragma once

// FFmpeg's headers, and owners for its objects. For this module's source files only.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/csp.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>

#include "quadrat/base/error.h"

namespace quadrat::video {

struct Release {
  void operator()(AVAudioFifo* fifo) const { av_audio_fifo_free(fifo); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  void operator()(SwsContext* scaler) const { sws_free_context(&scaler); }
  void operator()(AVIOContext* io) const {
    av_freep(static_cast<void*>(&io->buffer));
    avio_context_free(&io);
  }
  void operator()(AVFormatContext* container) const {
    if (container->oformat != nullptr) avio_closep(&container->pb);
    avformat_close_input(&container);
  }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

template <class T>
Owned<T> own(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Owned<T>(allocated);
}

// For a status that may otherwise be passed over. Too little memory is no fault of the file's.
inline int unless_out_of_memory(int status) {
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  return status;
}

// Throws Error("<failure> (<FFmpeg's words>)") if `status` is one of FFmpeg's errors.
inline void check(int status, const char* failure) {
  if (unless_out_of_memory(status) >= 0) return;
  char cause[AV_ERROR_MAX_STRING_SIZE];
  av_strerror(status, cause, sizeof cause);
  throw Error("{} ({})", failure, static_cast<const char*>(cause));
}

}  // namespace quadrat::video

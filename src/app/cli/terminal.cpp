#include "app/cli/terminal.h"

#include <poll.h>
#include <sys/time.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <tuple>

#include "app/commands/progress.h"
#include "base/text.h"

namespace quadrat::cli {
namespace {

constexpr int kBarWidth = 24;
constexpr std::chrono::milliseconds kRedrawInterval(100);
constexpr std::chrono::milliseconds kLogInterval(5000);

std::atomic<bool> interrupted = false;

// A read from a failing drive may block for minutes. Ending abruptly loses nothing that was
// committed, and workers end with their parent.
void give_up(int) {
  constexpr std::string_view kMessage = "\nquadrat: interrupted; what was finished is kept\n";
  std::ignore = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(128 + SIGINT);
}

void ask_to_stop(int) {
  constexpr itimerval kGrace{.it_value = {.tv_usec = 800'000}};
  interrupted = true;
  std::signal(SIGALRM, give_up);
  setitimer(ITIMER_REAL, &kGrace, nullptr);
}

void stop_at(int signal) {
  struct sigaction action{};
  action.sa_handler = ask_to_stop;
  action.sa_flags = SA_RESETHAND;  // a second one ends the process at once
  sigaction(signal, &action, nullptr);
}

std::string bar(double fraction) {
  std::string text;
  for (int i = 0; i < kBarWidth; ++i) text += i < fraction * kBarWidth ? "█" : "░";
  return text;
}

void write(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

Terminal::Terminal() : is_interactive_(isatty(STDERR_FILENO) != 0) {}

Monitor Terminal::monitor() {
  stop_at(SIGINT);
  stop_at(SIGTERM);
  return {.on_progress = [this](auto... progress) { show_progress(progress...); },
          .on_warning = [this](const std::string& message) { say("warning: " + message); },
          .should_stop = [] { return interrupted.load(); }};
}

void Terminal::say(std::string_view message) {
  erase_bar();
  write(fmt::format("quadrat: {}\n", as_printable(message)));
}

bool Terminal::can_ask() const { return is_interactive_ && isatty(STDIN_FILENO) != 0; }

bool Terminal::ask(std::string_view question) {
  erase_bar();
  write(fmt::format("quadrat: {} [y/N] ", as_printable(question)));
  std::string line;
  std::getline(std::cin, line);
  const std::string answer = fold_case(trim(line));
  return answer == "y" || answer == "yes";
}

bool Terminal::ask_for_key(std::string_view question) {
  termios usual{};
  if (tcgetattr(STDIN_FILENO, &usual) != 0) return ask(question);
  termios by_key = usual;
  by_key.c_lflag &= ~ICANON;
  by_key.c_cc[VMIN] = 1;
  tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
  // The first letter of something that was typed ahead is no answer, so that is read as a line.
  pollfd typed{STDIN_FILENO, POLLIN};
  if (poll(&typed, 1, 0) > 0) {
    const bool agrees = ask(question);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    return agrees;
  }
  erase_bar();
  write(fmt::format("quadrat: {} [y/N] ", as_printable(question)));
  char keys[16] = {};
  // A Ctrl-C that came just before a read would not end it.
  while (!interrupted && poll(&typed, 1, kRedrawInterval.count()) <= 0) continue;
  if (!interrupted) std::ignore = read(STDIN_FILENO, keys, sizeof keys);
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  if (interrupted) throw Cancelled();
  write("\n");
  return keys[0] == 'y' || keys[0] == 'Y';
}

void Terminal::erase_bar() {
  if (std::exchange(has_bar_, false)) write("\r\033[K");
}

void Terminal::show_progress(std::string_view stage, double done, double total) {
  const auto now = Clock::now();
  if (stage != stage_) {
    stage_ = stage;
    stage_start_ = now;
  }
  if (now - last_shown_ < (is_interactive_ ? kRedrawInterval : kLogInterval)) return;
  last_shown_ = now;

  std::string line = stage_;
  const auto whole = [](double count) {
    return fmt::group_digits(static_cast<std::size_t>(count));
  };
  if (total > 0) {
    const double fraction = std::clamp(done / total, 0.0, 1.0);
    line += fmt::format(" {} {:3.0f}%", bar(fraction), 100 * fraction);
    if (total > 1) line += fmt::format("  {} of {}", whole(done), whole(total));
    const double elapsed = std::chrono::duration<double>(now - stage_start_).count();
    if (elapsed > 1 && fraction > 0) {
      line +=
          fmt::format(", {} left", commands::rough_duration(elapsed * (1 - fraction) / fraction));
    }
  } else {
    line += done > 0 ? fmt::format("… {}", whole(done)) : "…";
  }
  write(is_interactive_ ? "\r" + line + "\033[K" : line + "\n");
  has_bar_ = is_interactive_;
}

}  // namespace quadrat::cli

#include "app/server/serve.h"

#include "app/server/browser.h"
#include "app/server/site.h"
#include "base/files.h"
#include "base/json.h"
#include "storage/catalog/files.h"

namespace quadrat::server {
namespace {

// A steady port keeps bookmarks working.
constexpr int kUsualPort = 8473;
constexpr int kLastPort = 65535;
constexpr std::chrono::milliseconds kTick(50);

class ServeCommand : public Service {
 public:
  void declare(commands::Options& options) override {
    index_->declare(options);
    options.add("port", "N", port_,
                fmt::format("0 for any free one (default: {}, if it is free)", kUsualPort));
    options.add("no_browser", "", no_browser_, "Only print the page's address");
  }

  void prepare(Collection& collection, const Json& arguments) override {
    index_->prepare(collection, arguments);
    consents_ = commands::read_as<bool>(arguments.value("yes", Json(false)));
    for (const Json& path : arguments.value("paths", Json::array())) {
      paths_.push_back(commands::read_as<std::filesystem::path>(path));
    }
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (port_ && (*port_ < 0 || *port_ > kLastPort)) {
      throw UsageError("port: must be 0 to {}", kLastPort);
    }
    const auto roots = catalog::read_roots(collection.read().database());
    require_paths(roots);
    site_.emplace(collection);
    listen();
    if (!paths_.empty() || !roots.empty()) {
      site_->indexer().start([&](const Monitor& own) { return index(collection, own); });
    }

    const Access& access = site_->access();
    const std::string page = fmt::format("http://127.0.0.1:{}/", http_->port());
    if (!no_browser_ && !open_in_browser(page + "?ticket=" + access.ticket())) {
      monitor.warn("no browser could be started; open the address yourself");
    }
    return {{"url", page + "?token=" + access.token()},
            {"port", http_->port()},
            {"token", access.token()}};
  }

  std::string text(const Json& result) const override {
    return result["url"].get<std::string>() + "\nServing the page at this address; Ctrl-C stops\n";
  }

  void wait(const Monitor& monitor) override {
    while (!monitor.should_stop()) {
      site_->indexer().report_to(monitor);
      std::this_thread::sleep_for(kTick);
    }
  }

 private:
  // In the background nobody can be asked.
  Json index(Collection& collection, Monitor monitor) const {
    monitor.on_loss = [this](const std::string& loss) {
      if (!consents_) throw Error("{}; serve with --yes to go ahead", loss);
    };
    return index_->run(collection, monitor);
  }

  // A mistyped folder should fail here, not behind an empty page. A known one may be offline.
  void require_paths(const std::vector<std::string>& roots) const {
    for (const auto& path : paths_) {
      const bool is_known =
          std::ranges::any_of(roots, [&](const auto& root) { return is_within(path, root); });
      std::error_code ignored;
      if (!is_known && !std::filesystem::exists(path, ignored)) {
        throw Error(About(path), "there is no such file or folder");
      }
    }
  }

  void listen() {
    const auto answer = [this](const Request& request) { return site_->answer(request); };
    try {
      http_.emplace(port_.value_or(kUsualPort), answer);
    } catch (const Error&) {
      if (port_) throw;
      http_.emplace(0, answer);
    }
  }

  std::unique_ptr<commands::Command> index_ = commands::make_command("index");
  std::vector<std::filesystem::path> paths_;
  std::optional<int> port_;
  bool no_browser_ = false;
  bool consents_ = false;
  std::optional<Site> site_;
  std::optional<HttpServer> http_;  // ends before the site that it calls
};

}  // namespace

commands::CommandEntry serve_command() {
  return {"serve", "Open the collection as a web page, indexing in the background",
          []() -> std::unique_ptr<commands::Command> { return std::make_unique<ServeCommand>(); },
          commands::kFinding, "quadrat serve ~/Pictures"};
}

}  // namespace quadrat::server

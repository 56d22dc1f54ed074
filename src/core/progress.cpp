#include "core/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/host.hpp"

namespace tercet {

ProgressBar::ProgressBar(std::uint64_t total, std::string unit, bool shown)
    : total_(total),
      unit_(std::move(unit)),
      shown_(shown),
      terminal_(shown && Host::current == nullptr && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (on_line_) std::fputs("\n", stderr);
}

void ProgressBar::update(std::uint64_t done) {
  if (!first_) first_ = {done, clock_.seconds()};
  // In a log the lines thin out, so that a week's run leaves about a hundred.
  const bool redraws = terminal_ || Host::current != nullptr;
  const double interval = redraws ? 0.1 : std::max(2.0, 0.1 * drawn_at_);
  if (done < total_ && clock_.seconds() >= drawn_at_ + interval) draw(done);
}

void ProgressBar::finish() {
  draw(total_);
  if (std::exchange(on_line_, false)) std::fputs("\n", stderr);
}

void ProgressBar::clear() {
  if (std::exchange(on_line_, false)) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::draw(std::uint64_t done) {
  if (!shown_) return;
  constexpr int width = 30;
  drawn_at_ = clock_.seconds();
  if (Host* host = Host::current) {
    host->advance(done, total_, unit_);
    return;
  }
  on_line_ = terminal_;
  const double share = static_cast<double>(done) / static_cast<double>(total_);
  const std::string bar(static_cast<std::size_t>(share * width), '#');
  std::string time = fmt::format("{:.1f} s", drawn_at_);
  if (first_ && done > first_->done && done < total_) {
    const double each = (drawn_at_ - first_->seconds) / static_cast<double>(done - first_->done);
    time += fmt::format(", {:.0f} s left", each * static_cast<double>(total_ - done));
  }
  const std::string line =
      fmt::format("{}[{:.<{}}] {:3.0f}% {}/{} {}, {}{}", terminal_ ? "\r" : "", bar, width,
                  100 * share, done, total_, unit_, time, terminal_ ? "\x1b[K" : "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace tercet

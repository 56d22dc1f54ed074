#include "core/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace tercet {

ProgressBar::ProgressBar(std::uint64_t total, std::string unit, bool shown)
    : total_(total),
      unit_(std::move(unit)),
      shown_(shown),
      terminal_(shown && isatty(STDERR_FILENO) != 0) {}

void ProgressBar::update(std::uint64_t done) {
  // In a log the lines thin out, so that a week's run leaves about a hundred.
  const double interval = terminal_ ? 0.1 : std::max(2.0, 0.1 * drawn_at_);
  if (done < total_ && clock_.seconds() >= drawn_at_ + interval) draw(done);
}

void ProgressBar::finish() {
  draw(total_);
  if (terminal_) std::fputs("\n", stderr);
}

void ProgressBar::clear() const {
  if (terminal_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::draw(std::uint64_t done) {
  if (!shown_) return;
  constexpr int width = 30;
  drawn_at_ = clock_.seconds();
  const double share = static_cast<double>(done) / static_cast<double>(total_);
  const std::string bar(static_cast<std::size_t>(share * width), '#');
  std::string time = fmt::format("{:.1f} s", drawn_at_);
  if (done > 0 && done < total_)
    time += fmt::format(", {:.0f} s left", drawn_at_ * (1 / share - 1));
  const std::string line =
      fmt::format("{}[{:.<{}}] {:3.0f}% {}/{} {}, {}{}", terminal_ ? "\r" : "", bar, width,
                  100 * share, done, total_, unit_, time, terminal_ ? "\x1b[K" : "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace tercet

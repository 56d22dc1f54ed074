#include "core/comm/halo.hpp"

#include <stdexcept>
#include <utility>

#include "core/trace/journal.hpp"

namespace tercet::comm {
namespace {

/// Long enough to hide the microseconds that each piece costs, and short enough to fill a pipeline.
constexpr std::size_t piece_size = std::size_t{512} << 10U;
/// Fetches under way at once. Asking for more in `start` would hold up the interior's launch.
constexpr std::size_t window = 8;

std::size_t bytes_in(std::span<const Message> messages) {
  std::size_t bytes = 0;
  for (const Message& message : messages) bytes += message.bytes;
  return bytes;
}

}  // namespace

Halo::Halo(const char* name, const Group& ranks, std::unique_ptr<Courier> courier, bool overlap)
    : name_(name),
      ranks_(ranks.split(0)),  // so that its messages cannot be taken for any others
      courier_(std::move(courier)),
      overlap_(overlap),
      staged_(courier_ && ranks_.network() != nullptr && !ranks_.network()->reads_gpu()) {
  if (ranks_.network() == nullptr) throw std::logic_error("a halo exchange needs MPI");
}

std::vector<Halo::Piece> Halo::cut(std::span<const Message> messages, std::byte*& room) {
  std::vector<Piece> pieces;
  for (const Message& message : messages) {
    for (std::size_t at = 0; at < message.bytes; at += piece_size) {
      std::byte* data = static_cast<std::byte*>(message.data) + at;
      const std::size_t bytes = std::min(piece_size, message.bytes - at);
      pieces.push_back(
          {message.peer, data, room != nullptr ? std::exchange(room, room + bytes) : data, bytes});
    }
  }
  return pieces;
}

void Halo::start(std::span<const Message> sends, std::span<const Message> receives) {
  {
    const trace::Scope scope("start exchange");
    started_ = trace::now();
    const std::size_t bytes = bytes_in(sends);
    std::byte* room =
        courier_ ? courier_->begin(staged_ ? bytes + bytes_in(receives) : 0) : nullptr;
    out_ = cut(sends, room);
    in_ = cut(receives, room);
    fetching_ = sent_ = received_ = 0;
    posted_ = false;
    // An MPI that reads a GPU knows nothing of its streams, so `advance` posts those messages.
    if (staged_ || !courier_) post();
  }
  if (!overlap_) finish();
}

void Halo::post() {
  posted_ = true;
  for (Piece& piece : in_)
    piece.ticket = ranks_.network()->receive(piece.wire, piece.bytes, piece.peer, 0);
  send_what_is_ready();
}

// MPI may copy a staged piece as it is sent, so a call sends about one piece's worth. Fetches then
// stay ahead, and `advance` is short.
void Halo::send_what_is_ready() {
  for (std::size_t bytes = 0; sent_ < out_.size() && (!staged_ || bytes < piece_size); ++sent_) {
    for (; staged_ && fetching_ < std::min(out_.size(), sent_ + window); ++fetching_)
      courier_->fetch(out_[fetching_].wire, out_[fetching_].data, out_[fetching_].bytes);
    if (staged_ && !courier_->fetched(sent_)) return;
    // Until now it was waiting for a GPU's earlier stages, which the trace must not count.
    if (courier_ && sent_ == 0) started_ = trace::now();
    Piece& piece = out_[sent_];
    piece.ticket = ranks_.network()->send(piece.wire, piece.bytes, piece.peer, 0);
    bytes += piece.bytes;
  }
}

void Halo::deliver_what_has_come() {
  for (; received_ < in_.size() && ranks_.network()->done(in_[received_].ticket); ++received_) {
    const Piece& piece = in_[received_];
    if (staged_) courier_->deliver(piece.data, piece.wire, piece.bytes);
  }
}

bool Halo::advance() {
  if (started_ == 0) return true;
  if (!posted_) {
    courier_->await_stages();
    post();
  }
  send_what_is_ready();
  deliver_what_has_come();
  return sent_ == out_.size() && received_ == in_.size();
}

void Halo::finish() {
  if (started_ == 0) return;
  const trace::Scope scope("finish exchange");
  while (!advance()) {
  }
  std::size_t bytes = 0;
  for (const Piece& piece : out_) {
    bytes += piece.bytes;
    while (!ranks_.network()->done(piece.ticket)) {
    }
  }
  if (courier_) courier_->end();
  trace::exchanged(name_, std::exchange(started_, 0), bytes);
}

}  // namespace tercet::comm

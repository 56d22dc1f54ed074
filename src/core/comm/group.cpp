#include "core/comm/group.hpp"

namespace tercet::comm {
namespace {

/// MPI counts in an int.
constexpr std::size_t longest = std::size_t{1} << 30U;

}  // namespace

Share share_of(std::uint64_t total, int parts, int part) {
  const auto index = static_cast<std::uint64_t>(part);
  const std::uint64_t least = total / static_cast<std::uint64_t>(parts);
  const std::uint64_t longer = total % static_cast<std::uint64_t>(parts);
  return {index * least + std::min(index, longer), least + (index < longer ? 1 : 0)};
}

Group Group::split(int colour) const { return network_ ? Group(network_->split(colour)) : *this; }

Group Group::node() const { return network_ ? Group(network_->node()) : *this; }

std::optional<int> Group::caller() const {
  const int from = alone() ? -1 : network_->caller(letter_tag);
  return from < 0 ? std::nullopt : std::optional(from);
}

void Group::post_send(std::span<const std::byte> bytes, int to, int tag,
                      std::vector<Network::Ticket>& tickets) const {
  for (std::size_t at = 0; at < bytes.size(); at += longest)
    tickets.push_back(network_->send(&bytes[at], std::min(longest, bytes.size() - at), to, tag));
}

void Group::post_receive(std::span<std::byte> bytes, int from, int tag,
                         std::vector<Network::Ticket>& tickets) const {
  for (std::size_t at = 0; at < bytes.size(); at += longest) {
    tickets.push_back(
        network_->receive(&bytes[at], std::min(longest, bytes.size() - at), from, tag));
  }
}

void Group::await(const std::vector<Network::Ticket>& tickets) const {
  for (const Network::Ticket ticket : tickets) {
    while (!network_->done(ticket)) {
    }
  }
}

void Group::take(std::span<std::byte> bytes, int from) const {
  std::vector<Network::Ticket> tickets;
  post_receive(bytes, from, letter_tag, tickets);
  await(tickets);
}

}  // namespace tercet::comm

#include "transport/tracking/shared_loop.hpp"

#include <algorithm>

namespace tercet::transport {

std::span<const CellDeposit> Share::cells() const {
  const auto from = [&](uint32_t event) {
    return std::ranges::lower_bound(harvest->cells, event, {}, &CellDeposit::event);
  };
  return {from(events.first), from(events.first + events.count)};
}

Share follow_alone(Tracer& tracer, std::span<const Primary> primaries) {
  return {std::make_shared<Harvest>(tracer.follow(primaries)),
          {0, static_cast<uint32_t>(primaries.size())},
          {0, primaries.back().event + 1}};
}

SharedLoop::SharedLoop(const Model& model, const Settings& settings, const Device& device,
                       const Recording& recording)
    : tracer_(model, settings, device, recording), thread_([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          std::vector<Request> requests = next_requests(stop);
          if (!requests.empty()) serve(requests);
        }
      }) {}

std::future<Share> SharedLoop::submit(std::span<const Primary> primaries) {
  double energy = 0;
  for (const Primary& primary : primaries) energy += primary.energy;
  const std::scoped_lock lock(mutex_);
  submitted_.notify_one();
  return waiting_.emplace_back(primaries, energy).promise.get_future();
}

std::vector<SharedLoop::Request> SharedLoop::next_requests(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  submitted_.wait(lock, stop, [&] { return !waiting_.empty(); });
  std::vector<Request> requests;
  for (double energy = 0; !waiting_.empty(); waiting_.pop_front()) {
    energy += waiting_.front().energy;
    if (!requests.empty() && energy > tracer_.most_energy()) break;
    requests.push_back(std::move(waiting_.front()));
  }
  return requests;
}

void SharedLoop::serve(std::span<Request> requests) {
  std::vector<Share> shares;
  std::shared_ptr<const Harvest> harvest;
  try {
    std::vector<Primary> all;
    uint32_t events = 0;
    for (const Request& request : requests) {
      shares.push_back({.primaries{static_cast<uint32_t>(all.size()),
                                   static_cast<uint32_t>(request.primaries.size())},
                        .events{events, request.primaries.back().event + 1}});
      for (const Primary& primary : request.primaries) all.emplace_back(primary).event += events;
      events += shares.back().events.count;
    }
    harvest = std::make_shared<Harvest>(tracer_.follow(all));
  } catch (...) {
    for (Request& request : requests) request.promise.set_exception(std::current_exception());
    return;
  }
  if (!harvest->fits && requests.size() > 1) {
    serve(requests.first(requests.size() / 2));
    serve(requests.subspan(requests.size() / 2));
    return;
  }
  for (std::size_t i = 0; i < requests.size(); ++i)
    requests[i].promise.set_value({harvest, shares[i].primaries, shares[i].events, true});
}

}  // namespace tercet::transport

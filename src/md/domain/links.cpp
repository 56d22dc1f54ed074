#include "md/domain/links.hpp"

#include <unordered_map>

namespace tercet::md {
namespace {

struct Notice {
  uint32_t id;
  uint32_t rank;  ///< in an answer, the other of the two
  bool owns;      ///< whether the rank that writes or is answered has the atom

  auto operator<=>(const Notice&) const = default;
};

using Mail = std::vector<std::vector<Notice>>;

Mail answers_to(const Mail& notices) {
  std::unordered_map<uint32_t, uint32_t> owners;
  for (const std::vector<Notice>& part : notices) {
    for (const Notice& notice : part) {
      if (notice.owns) owners[notice.id] = notice.rank;
    }
  }
  Mail answers(notices.size());
  for (const std::vector<Notice>& part : notices) {
    for (const auto& [id, rank, owns] : part) {
      const auto owner = owners.find(id);
      if (owner == owners.end() || owner->second == rank) continue;  // it has the atom itself
      answers[rank].push_back({id, owner->second, false});
      answers[owner->second].push_back({id, rank, true});
    }
  }
  return answers;
}

}  // namespace

Introductions introduce(const Model& model, const std::vector<std::array<uint32_t, 2>>& cut,
                        const comm::Group& ranks) {
  const auto size = static_cast<std::size_t>(ranks.size());
  const auto own = static_cast<uint32_t>(ranks.rank());
  const Pattern<Link>& links = model.topology.links;
  Mail notices(size);
  for (const auto& [id, atom] : cut) {
    notices[id % size].push_back({id, own, true});
    const uint32_t site = model.site_number(id);
    for (uint32_t k = links.starts[site]; k < links.starts[site + 1]; ++k) {
      const uint32_t other = id + links.records[k].atoms[1] - site;
      if (links.records[k].leads) notices[other % size].push_back({other, own, false});
    }
  }
  std::vector<Notice> answers;
  for (const std::vector<Notice>& part : ranks.deal(answers_to(ranks.deal(std::move(notices)))))
    answers.insert(answers.end(), part.begin(), part.end());
  std::ranges::sort(answers);
  answers.erase(std::ranges::unique(answers).begin(), answers.end());

  Introductions found;
  found.lent.resize(size);
  found.borrowed.resize(size);
  for (const auto& [id, rank, owns] : answers) {
    if (owns) {
      found.lent[rank].push_back((*std::ranges::lower_bound(cut, std::array{id, 0U}))[1]);
    } else {
      found.borrowed[rank].push_back(id);
    }
  }
  return found;
}

}  // namespace tercet::md

#include "md/integrate/constraint_topology.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "md/linked_sites.hpp"

namespace tercet::md {
namespace {

using Group = std::vector<ConstraintRecord>;

/// With more constraints than this, a group is shared by a team of threads.
constexpr std::size_t small_group = 48;

std::vector<PmfMember> pmf_members(const Molecule& molecule) {
  std::vector<PmfMember> members;
  if (!molecule.pmf) return members;
  for (const auto& [site, weight] : molecule.pmf->units[0]) members.push_back({{site}, -weight});
  for (const auto& [site, weight] : molecule.pmf->units[1]) members.push_back({{site}, weight});
  return members;
}

/// The lighter end of a bond loses more of its motion.
void share_lost_freedom(SiteRecord& a, SiteRecord& b) {
  const auto share = static_cast<float>(a.inverse_mass / (a.inverse_mass + b.inverse_mass));
  a.freedom -= share;
  b.freedom -= 1 - share;
}

/// The connected groups of constraints, by their first site, which each site is told of. A PMF
/// constraint connects all of its members.
std::map<uint32_t, Group> connected_groups(const Molecule& molecule, std::span<SiteRecord> sites) {
  LinkedSites linked(sites.size());
  Group active;
  for (const auto& [ends, length] : molecule.constraints) {
    if (sites[ends[0]].mass == 0 && sites[ends[1]].mass == 0) continue;
    active.push_back({ends, length});
    linked.link(ends[0], ends[1]);
    share_lost_freedom(sites[ends[0]], sites[ends[1]]);
  }
  const std::vector<PmfMember> members = pmf_members(molecule);
  for (const PmfMember& member : members) linked.link(members[0].atoms[0], member.atoms[0]);
  for (uint32_t site = 0; site < sites.size(); ++site) {
    sites[site].group = static_cast<int32_t>(linked.first_with(site) - site);
  }
  std::map<uint32_t, Group> groups;
  if (!members.empty()) groups[linked.first_with(members[0].atoms[0])] = {};
  for (const ConstraintRecord& constraint : active)
    groups[linked.first_with(constraint.atoms[0])].push_back(constraint);
  return groups;
}

struct Triangle {
  std::array<uint32_t, 3> sites;  ///< the apex first
  TriangleKind kind;
};

std::optional<Triangle> as_triangle(const Group& group, std::span<const SiteRecord> sites) {
  if (group.size() != 3) return std::nullopt;
  for (std::size_t base = 0; base < 3; ++base) {
    const auto [left, right] = group[base].atoms;
    const ConstraintRecord& one = group[(base + 1) % 3];
    const ConstraintRecord& other = group[(base + 2) % 3];
    const uint32_t apex =
        one.atoms[0] == left || one.atoms[0] == right ? one.atoms[1] : one.atoms[0];
    const std::array ends{one.atoms[0], one.atoms[1], other.atoms[0], other.atoms[1]};
    if (!std::ranges::is_permutation(ends, std::array{apex, apex, left, right})) continue;
    const double apex_mass = sites[apex].mass;
    const double base_mass = sites[left].mass;
    const double half_base = group[base].length / 2;
    if (one.length != other.length || base_mass != sites[right].mass ||
        apex_mass * base_mass == 0 || half_base >= one.length) {
      continue;
    }
    const double height = sqrt(square(one.length) - square(half_base));
    const double to_centre = height * 2 * base_mass / (apex_mass + 2 * base_mass);
    return Triangle{{apex, left, right},
                    {apex_mass, base_mass, to_centre, height - to_centre, half_base}};
  }
  return std::nullopt;
}

/// Splits a group into rounds in which no atom appears twice.
std::vector<Group> rounds_of(const Group& group) {
  std::vector<Group> rounds;
  std::map<uint32_t, std::vector<std::size_t>> busy;
  for (const ConstraintRecord& constraint : group) {
    auto& first = busy[constraint.atoms[0]];
    auto& second = busy[constraint.atoms[1]];
    std::size_t round = 0;
    while (std::ranges::count(first, round) + std::ranges::count(second, round) > 0) ++round;
    first.push_back(round);
    second.push_back(round);
    if (round == rounds.size()) rounds.emplace_back();
    rounds[round].push_back(constraint);
  }
  return rounds;
}

void add_group(Topology& topology, Pattern<Slice>& groups, const Group& group, uint32_t leader,
               uint32_t first_site) {
  const std::vector<Group> rounds = rounds_of(group);
  groups.add(leader, {count_of(topology.rounds.records), count_of(rounds)});
  for (const Group& round : rounds) {
    topology.rounds.add(leader, {count_of(topology.constraints.records), count_of(round)});
    for (const auto& [ends, length] : round)
      topology.constraints.add(leader, {{first_site + ends[0], first_site + ends[1]}, length});
  }
}

uint32_t pmf_leader(const PmfConstraint& pmf, std::span<const SiteRecord> sites) {
  const uint32_t member = pmf.units[0][0].site;
  return member + static_cast<uint32_t>(sites[member].group);
}

}  // namespace

int64_t add_constraints(Topology& topology, const Molecule& molecule, uint32_t first_site,
                        std::span<SiteRecord> sites) {
  int64_t count = 0;
  std::vector<TermRecord<3>> triangles;
  for (const auto& [first, group] : connected_groups(molecule, sites)) {
    count += count_of(group);
    if (molecule.pmf && first == pmf_leader(*molecule.pmf, sites)) {
      ++count;
      add_group(topology, topology.pmf_groups, group, first_site + first, first_site);
      for (const auto& [atoms, weight] : pmf_members(molecule))
        topology.pmf_members.add(first_site + first, {{first_site + atoms[0]}, weight});
    } else if (const auto triangle = as_triangle(group, sites)) {
      triangles.push_back({triangle->sites, count_of(topology.triangle_kinds)});
      topology.triangle_kinds.push_back(triangle->kind);
    } else {
      auto& groups = group.size() <= small_group ? topology.small_groups : topology.large_groups;
      add_group(topology, groups, group, first_site + first, first_site);
    }
  }
  topology.triangles.add_terms(triangles, first_site);
  return count * molecule.copies;
}

PmfShape pmf_shape_of(const Molecule& molecule, std::span<const SiteRecord> sites) {
  const std::vector<PmfMember> members = pmf_members(molecule);
  PmfShape shape{.members = count_of(members),
                 .in_first_unit = count_of(molecule.pmf->units[0]),
                 .length = molecule.pmf->length,
                 .large = members.size() + molecule.constraints.size() > small_group};
  for (const auto& [atoms, weight] : members)
    shape.mobility += square(weight) * sites[atoms[0]].inverse_mass;
  return shape;
}

}  // namespace tercet::md

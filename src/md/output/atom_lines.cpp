#include "md/output/atom_lines.hpp"

#include <deque>
#include <future>

namespace tercet::md::output {
namespace {

constexpr std::size_t block_atoms = 2048;
/// More would only wait for the disk.
constexpr int most_threads = 16;

std::string block_text(const ForceField& field, std::size_t first, const AppendAtom& append) {
  std::string text;
  std::size_t begin = 0;
  for (const Molecule& molecule : field.molecules) {
    const std::size_t sites = molecule.sites.size();
    const std::size_t end = begin + molecule.copies * sites;
    const std::size_t stop = lesser(end, first + block_atoms);
    for (std::size_t atom = greater(begin, first); atom < stop; ++atom) {
      append(text, static_cast<uint32_t>(atom), molecule.sites[(atom - begin) % sites]);
    }
    begin = end;
  }
  return text;
}

}  // namespace

void write_atom_lines(TextFile& file, const ForceField& field, int threads,
                      const AppendAtom& append) {
  const std::size_t atoms = atom_count(field);
  const auto policy =
      threads > 1 && atoms > block_atoms ? std::launch::async : std::launch::deferred;
  std::deque<std::future<std::string>> blocks;
  for (std::size_t first = 0; first < atoms || !blocks.empty();) {
    if (first < atoms && std::ssize(blocks) < clamped(threads, 1, most_threads)) {
      blocks.push_back(std::async(policy, block_text, std::cref(field), first, std::cref(append)));
      first += block_atoms;
    } else {
      file.write(blocks.front().get());
      blocks.pop_front();
    }
  }
}

}  // namespace tercet::md::output

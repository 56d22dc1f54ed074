#include "md/output/atom_lines.hpp"

#include <deque>
#include <future>

#include "md/block.hpp"

namespace tercet::md::output {
namespace {

constexpr std::size_t block_atoms = 2048;
/// More would only wait for the disk.
constexpr int most_threads = 16;

std::string block_text(const ForceField& field, std::size_t first, std::size_t past,
                       const AppendAtom& append) {
  std::string text;
  std::size_t begin = 0;
  for (const Molecule& molecule : field.molecules) {
    const std::size_t sites = molecule.sites.size();
    const std::size_t end = begin + molecule.copies * sites;
    const std::size_t stop = lesser(end, past);
    for (std::size_t atom = greater(begin, first); atom < stop; ++atom) {
      append(text, static_cast<uint32_t>(atom), molecule.sites[(atom - begin) % sites]);
    }
    begin = end;
  }
  return text;
}

void format_atoms(const ForceField& field, comm::Share atoms, int threads, const AppendAtom& append,
                  const std::function<void(const std::string&)>& take) {
  const auto policy =
      threads > 1 && atoms.count > block_atoms ? std::launch::async : std::launch::deferred;
  std::deque<std::future<std::string>> blocks;
  for (std::size_t first = atoms.first; first < atoms.end() || !blocks.empty();) {
    if (first < atoms.end() && std::ssize(blocks) < clamped(threads, 1, most_threads)) {
      const std::size_t past = lesser(first + block_atoms, atoms.end());
      blocks.push_back(
          std::async(policy, block_text, std::cref(field), first, past, std::cref(append)));
      first = past;
    } else {
      take(blocks.front().get());
      blocks.pop_front();
    }
  }
}

}  // namespace

void write_atom_lines(TextFile& file, const dlpoly::Job& job, int threads,
                      const AppendAtom& append) {
  const ForceField& field = job.system.field;
  const comm::Group& ranks = job.ranks;
  const comm::Share own = block_of(field, ranks);
  if (!ranks.first()) {
    std::vector<std::string> texts;  // copies, which have no room to spare
    format_atoms(field, own, threads, append, [&](const std::string& text) {
      if (!text.empty()) texts.push_back(text);
    });
    texts.emplace_back();  // which ends them
    for (const std::string& text : texts) ranks.send(text, 0);
    return;
  }
  format_atoms(field, own, threads, append, [&](const std::string& text) { file.write(text); });
  for (int rank = 1; rank < ranks.size();) {
    const auto text = ranks.receive<std::string>(rank);
    file.write(text);
    if (text.empty()) ++rank;
  }
}

}  // namespace tercet::md::output

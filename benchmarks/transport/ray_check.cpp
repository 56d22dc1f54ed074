// tercet-ray-check FILE.gdml... [--rays N] [--seed N] [--show N]
// Compares seeded rays with G4Navigator's, and fails if any disagrees or is stuck. Of each kind of
// ray that differs, the first few (--show) go to the standard error.
#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <span>

#include "core/errors.hpp"
#include "core/random.hpp"
#include "ray_comparison.hpp"
#include "transport/geant4/load.hpp"

namespace tercet::transport {
namespace {

struct Options {
  std::vector<std::filesystem::path> files;
  uint64_t rays = 1'000'000;
  uint64_t seed = 1;
  uint64_t show = 3;
};

Options parse(std::span<char*> words) {
  Options options;
  const std::map<std::string_view, uint64_t*> numbers{
      {"--rays", &options.rays}, {"--seed", &options.seed}, {"--show", &options.show}};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (!word.starts_with("--")) {
      options.files.emplace_back(word);
      continue;
    }
    if (!numbers.contains(word)) throw InputError(fmt::format("unknown option '{}'", word));
    const std::string value = ++i < words.size() ? words[i] : "";
    const char* end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, *numbers.at(word));
    if (error != std::errc{} || stop != end) {
      throw InputError(fmt::format("{}: found '{}', expected a whole number", word, value));
    }
  }
  if (options.files.empty() || options.rays == 0) {
    throw InputError("expected FILE.gdml... [--rays N] [--seed N] [--show N], with a ray or more");
  }
  return options;
}

/// Rays through volumes picked at random, so that small and deep ones get their share.
class RaySource {
 public:
  RaySource(const Model& model, const Navigator& navigator, uint64_t seed)
      : navigator_(&navigator), world_(model.geometry.world_bounds()), random_(seed, 0) {}

  /// Half start at the target, and half come to it from anywhere in the world.
  Ray next() {
    for (;;) {
      const Vec3d aim = target();
      Ray ray{aim, normalized(random_.isotropic().as<double>())};
      if (random_.uniform() < 0.5F) {
        ray.origin = point_in(world_);
        ray.direction = normalized(aim - ray.origin);
      }
      if (!navigator_->locate(Place::world(), ray.origin).outside()) return ray;
    }
  }

 private:
  Vec3d point_in(const Bounds& box) {
    const auto along = [&](int axis) {
      return mix<double>(box.low[axis], box.high[axis], random_.uniform());
    };
    return {along(0), along(1), along(2)};
  }

  /// A point in the box around a volume, which is reached by a random descent from the world.
  Vec3d target() {
    const Volume* volume = &navigator_->volume_at(Place::world());
    Transform to_volume;
    Vec3d point = point_in(world_);
    while (volume->tree.count > 0) {
      const auto pick =
          static_cast<uint32_t>(random_.uniform() * static_cast<double>(volume->tree.count));
      const Branch& box = navigator_->branches[volume->tree.first + pick % volume->tree.count];
      if (box.daughter == Branch::inner) continue;
      point = to_volume.point_back(point_in({box.low.as<double>(), box.high.as<double>()}));
      if (random_.uniform() < 0.2F) break;
      const Placement& placed = navigator_->placements[volume->daughters.first + box.daughter];
      to_volume = to_volume.then(placed.frame);
      volume = &navigator_->volumes[placed.volume];
    }
    return point;
  }

  const Navigator* navigator_;
  Bounds world_;
  Random random_;
};

/// Prints one row of the table, and says whether the file passes.
bool check(const std::filesystem::path& file, const Options& options) {
  const auto start = std::chrono::steady_clock::now();
  const Model model = load_gdml(file);
  const std::chrono::duration<double> loading = std::chrono::steady_clock::now() - start;
  RayComparison comparison(model);
  RaySource source(model, comparison.ours(), options.seed);

  const std::map<Verdict, const char*> kinds{
      {Verdict::overlap, "overlap"},
      {Verdict::geant4_contradicts_itself, "Geant4 contradicts itself"},
      {Verdict::disagree, "disagreement"},
      {Verdict::stuck, "stuck"}};
  std::map<Verdict, uint64_t> counts;
  uint64_t crossings = 0;
  uint64_t hits = 0;
  for (uint64_t i = 0; i < options.rays; ++i) {
    const Verdict verdict = comparison.judge(source.next());
    crossings += comparison.crossings();
    hits += comparison.crossings() > 1 ? 1 : 0;
    if (verdict != Verdict::agree && ++counts[verdict] <= options.show) {
      fmt::print(stderr, "{}: {}\n", kinds.at(verdict), comparison.account());
    }
  }
  fmt::print("| {} | {:.2f} | {} | {} | {} | {} | {} | {} | {} |\n", file.stem().string(),
             loading.count(), options.rays, hits, crossings, counts[Verdict::overlap],
             counts[Verdict::geant4_contradicts_itself], counts[Verdict::disagree],
             counts[Verdict::stuck]);
  std::fflush(stdout);
  return counts[Verdict::disagree] + counts[Verdict::stuck] == 0;
}

}  // namespace
}  // namespace tercet::transport

int main(int count, char** words) {
  using namespace tercet::transport;
  try {
    const Options options = parse({words + 1, words + count});
    fmt::print(
        "| File | Load (s) | Rays | Meet a daughter | Crossings | Overlap | Geant4 contradicts "
        "itself | Disagree | Stuck |\n|---|---|---|---|---|---|---|---|---|\n");
    bool passed = true;
    for (const auto& file : options.files) passed = check(file, options) && passed;
    return passed ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
  }
}

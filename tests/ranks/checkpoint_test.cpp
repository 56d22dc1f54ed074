#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <numeric>
#include <sstream>

#include "core/comm/world.hpp"
#include "core/errors.hpp"
#include "core/io/checkpoints.hpp"
#include "core/stop_signals.hpp"

namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
std::function<void()> during_sync;

}  // namespace

/// In place of the C library's, so that a test can act while a writer waits for the disk.
extern "C" int fsync(int fd) {
  if (during_sync) during_sync();
  return static_cast<int>(syscall(SYS_fsync, fd));
}

namespace tercet {
namespace {

namespace fs = std::filesystem;
using Due = Checkpoints::Due;

class Checkpoint : public testing::Test {
 protected:
  void SetUp() override {
    int first_process = getpid();
    ranks.broadcast(first_process);
    folder = fs::temp_directory_path() / ("tercet-checkpoint-" + std::to_string(first_process));
    if (ranks.first()) fs::create_directories(folder);
    ranks.wait_for_all();
  }
  void TearDown() override {
    ranks.wait_for_all();
    if (ranks.first()) fs::remove_all(folder);
  }

  [[nodiscard]] Checkpoints opened(const CheckpointRequest& request, double density = 0.1,
                                   const std::string& engine = "test") const {
    Checkpoints checkpoints(engine, request, Device{.ranks = ranks}, [](auto, auto) {});
    checkpoints.open(folder);
    checkpoints.identify({{"gas", {{"density", density}}}});
    return checkpoints;
  }

  /// Saves the squares below `count`, each rank's share backwards and one at a time.
  void save(Checkpoints& checkpoints, std::uint64_t count) const {
    const comm::Share own = comm::share_of(count, ranks.size(), ranks.rank());
    checkpoints.write([&](CheckpointWriter& writer) {
      writer.shared_array<double>("squares", count, [&](const auto& put) {
        for (std::uint64_t at = own.end(); at-- > own.first;)
          put(at, std::array{static_cast<double>(at * at)});
      });
    });
  }

  [[nodiscard]] std::string refusal(double density = 0.1,
                                    const std::string& engine = "test") const {
    try {
      static_cast<void>(opened({.resume = true}, density, engine));
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  [[nodiscard]] std::vector<double> squares() const {
    return opened({.resume = true}).earlier()->array<double>("squares");
  }

  comm::Group ranks = comm::world();
  fs::path folder;
};

TEST_F(Checkpoint, GathersPiecesAndKeepsTheTuning) {
  Checkpoints first = opened({.resume = true});
  EXPECT_EQ(first.earlier(), nullptr);
  first.keep_tuning({{"tile", 4}});
  save(first, 5);
  EXPECT_EQ(squares(), (std::vector<double>{0, 1, 4, 9, 16}));
  EXPECT_EQ(opened({.resume = true}).earlier_tuning(), (Json{{"tile", 4}}));
}

TEST_F(Checkpoint, OfOtherPhysicsIsRefusedWithTheKey) {
  Checkpoints first = opened({});
  save(first, 5);
  EXPECT_TRUE(refusal(0.2).ends_with("gas.density was 0.1 and is now 0.2")) << refusal(0.2);
  EXPECT_TRUE(refusal(0.1, "md").ends_with("it is of the engine \"test\", not \"md\""));
}

TEST_F(Checkpoint, OfAnotherRunMovesToABackup) {
  for (const std::uint64_t count : {2U, 3U}) {
    Checkpoints run = opened({});
    save(run, count);
    save(run, count);
  }
  EXPECT_EQ(squares().size(), 3U);
  EXPECT_EQ(CheckpointReader(folder / "backup-1/checkpoint.h5", ranks).size("squares"), 2U);
  EXPECT_FALSE(fs::exists(folder / "backup-2"));
}

TEST_F(Checkpoint, ThatAnotherRunHasPutInItsPlaceMovesToABackup) {
  Checkpoints one = opened({});
  Checkpoints other = opened({});
  save(one, 2);
  save(other, 3);
  save(one, 4);
  EXPECT_EQ(CheckpointReader(folder / "backup-2/checkpoint.h5", ranks).size("squares"), 3U);
}

TEST_F(Checkpoint, ThatAnotherRunHasPutThereDuringTheLastSyncMovesToABackup) {
  const fs::path file = folder / Checkpoints::file_name;
  during_sync = [&] {
    if (!exists(file)) return;
    std::ofstream(folder / "other") << "another's";
    fs::rename(folder / "other", file);
  };
  Checkpoints run = opened({});
  save(run, 3);
  during_sync = nullptr;
  save(run, 4);
  EXPECT_EQ(squares().size(), 4U);
  std::string kept;
  std::ifstream(folder / "backup-1" / Checkpoints::file_name) >> kept;
  EXPECT_EQ(kept, "another's");
}

TEST_F(Checkpoint, IsWantedAtTheEndOfARunThatHasOne) {
  Checkpoints run = opened({.interval = std::nullopt});
  EXPECT_FALSE(run.wanted_at_end());
  save(run, 2);
  EXPECT_TRUE(run.wanted_at_end());
  EXPECT_TRUE(opened({.resume = true, .interval = std::nullopt}).wanted_at_end());
}

TEST_F(Checkpoint, ClearsOnlyTheDraftsOfProcessesThatAreGone) {
  const fs::path gone = folder / ".checkpoint.h5.99999999.draft";
  const fs::path live = folder / (".checkpoint.h5." + std::to_string(getppid()) + ".draft");
  if (ranks.first()) {
    for (const fs::path& draft : {gone, live}) std::ofstream(draft) << "half";
  }
  Checkpoints run = opened({});
  save(run, 2);
  EXPECT_FALSE(fs::exists(gone));
  EXPECT_TRUE(!ranks.first() || fs::exists(live));
}

TEST_F(Checkpoint, RanksThatDisagreeAreRefused) {
  if (ranks.alone()) GTEST_SKIP();
  const bool odd = ranks.rank() == 1;
  const std::string physics = refusal(odd ? 0.2 : 0.1);
  EXPECT_NE(physics.find("gas.density is 0.1 on rank 0 and 0.2 on rank 1"), std::string::npos);
  if (odd) folder /= "other";
  const std::string place = refusal();
  EXPECT_NE(place.find("the output folder is"), std::string::npos) << place;
  EXPECT_NE(place.find("TERCET_INDEPENDENT=1"), std::string::npos) << place;
}

TEST_F(Checkpoint, IsDueEarlierByTheWaitBeforeIt) {
  Checkpoints run = opened({.time_limit = 1000});
  EXPECT_EQ(run.due(), Due::nothing);
  run.allow_for(950);
  EXPECT_EQ(run.due(), Due::timeout);
}

TEST_F(Checkpoint, WithAnyByteChangedIsRefusedOrUnharmed) {
  if (!ranks.alone()) GTEST_SKIP();
  Checkpoints first = opened({});
  save(first, 40);
  const std::vector<double> whole = squares();
  const fs::path file = folder / Checkpoints::file_name;
  const std::string bytes = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  std::size_t refused = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(~changed[at]);
    std::ofstream(file) << changed;
    if (refusal().empty()) {
      ASSERT_EQ(squares(), whole) << at;  // padding
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, whole.size() * sizeof(double) / 3);
  std::ofstream(file) << bytes.substr(0, bytes.size() - 1);
  EXPECT_NE(refusal().find("damaged"), std::string::npos);
}

TEST_F(Checkpoint, ThatDoesNotFitLeavesThePreviousOne) {
  if (!ranks.alone()) GTEST_SKIP();
  Checkpoints run = opened({});
  save(run, 3);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{20'000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  try {
    run.write([](CheckpointWriter& writer) { writer.array("zeros", std::vector<double>(50'000)); });
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_TRUE(message.ends_with("File too large; the previous checkpoint is whole")) << message;
  EXPECT_EQ(squares().size(), 3U);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Checkpoint, IsDueEverywhereForOneRanksSignal) {
  const StopSignals signals;
  StopSignals::hold_requests();
  const bool last = ranks.rank() == ranks.size() - 1;
  Checkpoints run = opened({});
  EXPECT_EQ(run.due(), Due::nothing);
  if (last) std::raise(SIGUSR1);
  EXPECT_EQ(run.due(), Due::write);
  EXPECT_EQ(run.due(), Due::nothing);
  EXPECT_EQ(opened({.interval = 1e-9}).due(), Due::write);
  EXPECT_EQ(opened({.time_limit = 1e-9}).due(), Due::timeout);
  if (last) std::raise(SIGTERM);
  EXPECT_EQ(run.due(), Due::signal);
}

}  // namespace
}  // namespace tercet

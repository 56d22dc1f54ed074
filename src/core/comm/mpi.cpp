// A rank that fails writes to the first, which looks for such a letter whenever it waits. So every
// call here is MPI's non-blocking one. The first then unwinds, reports, and ends them all.
#include <dlfcn.h>
#include <fmt/format.h>
#include <mpi.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/comm/launcher.hpp"
#include "core/comm/world.hpp"
#include "core/errors.hpp"

namespace tercet::comm {
namespace {

struct Alarm {
  int status = 0;
  std::array<char, 4000> message{};
};

/// MPI is global, and so is this.
struct Program {
  Group world;
  MPI_Comm alarms = MPI_COMM_NULL;
  MPI_Request listening = MPI_REQUEST_NULL;  ///< on the first rank
  Alarm heard;
  bool has_heard = false;
  bool speaks = true;  ///< false for all but one of the copies that could not connect
};

Program& program() {
  static auto* const instance = new Program;  // its communicators must not be freed after MPI
  return *instance;
}

/// Once it has thrown, MPI is not called again, since unwinding frees what messages point to.
void heed_alarm() {
  Program& self = program();
  if (self.listening != MPI_REQUEST_NULL) {
    int arrived = 0;
    MPI_Test(&self.listening, &arrived, MPI_STATUS_IGNORE);
    self.has_heard = arrived != 0;
  }
  if (self.has_heard) throw std::runtime_error(self.heard.message.data());
}

bool has_ended(MPI_Request& request) {
  heed_alarm();
  int ended = 0;
  MPI_Test(&request, &ended, MPI_STATUS_IGNORE);
  return ended != 0;
}

/// `begin` starts an operation with the request that it is given.
template <class Begin>
void complete(const Begin& begin) {
  heed_alarm();
  MPI_Request request = MPI_REQUEST_NULL;
  begin(&request);
  while (!has_ended(request)) {
  }
}

void wait_for_all(MPI_Comm ranks) {
  complete([&](MPI_Request* request) { MPI_Ibarrier(ranks, request); });
}

/// Calls `each(first, count)` for runs that MPI can count in an int.
template <class Each>
void in_runs(std::size_t total, const Each& each) {
  constexpr std::size_t longest = std::size_t{1} << 27U;
  for (std::size_t first = 0; first < total; first += longest)
    each(first, static_cast<int>(std::min(longest, total - first)));
}

class MpiNetwork final : public Network {
 public:
  explicit MpiNetwork(MPI_Comm ranks) : ranks_(ranks) {
    MPI_Comm_rank(ranks, &rank_);
    MPI_Comm_size(ranks, &size_);
  }
  ~MpiNetwork() override {
    int ended = 0;
    MPI_Finalized(&ended);
    if (ended == 0 && std::uncaught_exceptions() == 0) MPI_Comm_free(&ranks_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  [[nodiscard]] bool reads_gpu() const override {
    if (const char* said = std::getenv("TERCET_GPU_AWARE_MPI")) return said == std::string("1");
    // Open MPI 4 answers for how it was built, though its users may have switched that off.
    auto* const query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
    const auto* const switched_on = static_cast<bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
    return query != nullptr && query() == 1 && (switched_on == nullptr || *switched_on);
  }

  Ticket send(const void* data, std::size_t bytes, int to, int tag) override {
    const Ticket ticket = new_ticket();
    MPI_Isend(data, static_cast<int>(bytes), MPI_BYTE, to, tag, ranks_, &requests_[ticket]);
    return ticket;
  }

  Ticket receive(void* data, std::size_t bytes, int from, int tag) override {
    const Ticket ticket = new_ticket();
    MPI_Irecv(data, static_cast<int>(bytes), MPI_BYTE, from, tag, ranks_, &requests_[ticket]);
    return ticket;
  }

  bool done(Ticket ticket) override {
    if (!has_ended(requests_[ticket])) return false;
    spare_.push_back(ticket);
    return true;
  }

  int caller(int tag) override {
    heed_alarm();
    int found = 0;
    MPI_Status status{};
    MPI_Iprobe(MPI_ANY_SOURCE, tag, ranks_, &found, &status);
    return found != 0 ? status.MPI_SOURCE : -1;
  }

  void reduce(void* values, std::size_t count, Number number, Reduction reduction) override {
    const std::array<MPI_Datatype, 3> types{MPI_DOUBLE, MPI_INT64_T, MPI_UINT64_T};
    const std::array<MPI_Op, 3> operations{MPI_SUM, MPI_MIN, MPI_MAX};
    in_runs(count, [&](std::size_t first, int length) {
      complete([&](MPI_Request* request) {
        MPI_Iallreduce(MPI_IN_PLACE, static_cast<std::uint64_t*>(values) + first, length,
                       types.at(static_cast<std::size_t>(number)),
                       operations.at(static_cast<std::size_t>(reduction)), ranks_, request);
      });
    });
  }

  void broadcast(void* data, std::size_t bytes, int from) override {
    in_runs(bytes, [&](std::size_t first, int length) {
      complete([&](MPI_Request* request) {
        MPI_Ibcast(static_cast<char*>(data) + first, length, MPI_BYTE, from, ranks_, request);
      });
    });
  }

  void gather_everywhere(const void* own, std::size_t bytes, void* all) override {
    const auto each = static_cast<int>(bytes);
    complete([&](MPI_Request* request) {
      MPI_Iallgather(own, each, MPI_BYTE, all, each, MPI_BYTE, ranks_, request);
    });
  }

  void transpose(const void* out, std::size_t bytes, void* in) override {
    const auto each = static_cast<int>(bytes);
    complete([&](MPI_Request* request) {
      MPI_Ialltoall(out, each, MPI_BYTE, in, each, MPI_BYTE, ranks_, request);
    });
  }

  // Splitting blocks, so it waits until every rank is known to be coming.
  std::shared_ptr<Network> split(int colour) override {
    wait_for_all(ranks_);
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(ranks_, colour, rank_, &part);
    return std::make_shared<MpiNetwork>(part);
  }

  std::shared_ptr<Network> node() override {
    wait_for_all(ranks_);
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part);
    return std::make_shared<MpiNetwork>(part);
  }

 private:
  Ticket new_ticket() {
    heed_alarm();
    if (spare_.empty()) {
      requests_.push_back(MPI_REQUEST_NULL);
      return requests_.size() - 1;
    }
    const Ticket ticket = spare_.back();
    spare_.pop_back();
    return ticket;
  }

  MPI_Comm ranks_;
  int rank_ = 0, size_ = 1;
  std::vector<MPI_Request> requests_;
  std::vector<Ticket> spare_;
};

void refuse_copies(const Launch& launch) {
  program().speaks = launch.rank == 0;
  throw InputError(fmt::format(
      "{} copies were started ({}), but they are not connected, so each would do the whole run; "
      "use Open MPI's mpirun, or srun --mpi=pmix, or for separate runs set TERCET_INDEPENDENT=1",
      launch.size, launch.variable));
}

void connect(const Launch& launch) {
  // Open MPI aborts under a process manager that is not its kind.
  const bool ours = std::getenv("PMIX_RANK") != nullptr;
#ifdef OPEN_MPI
  const bool connects = launch.connects && ours;
#else
  const bool connects = launch.connects || ours;
#endif
  if (!connects && launch.size > 1) refuse_copies(launch);
  if (!connects) return;
  Program& self = program();
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  self.world = Group(std::make_shared<MpiNetwork>(MPI_COMM_WORLD));
  MPI_Comm_dup(MPI_COMM_WORLD, &self.alarms);
  if (self.world.alone() && launch.size > 1) refuse_copies(launch);
  if (self.world.alone() || !self.world.first()) return;
  MPI_Irecv(&self.heard, sizeof(Alarm), MPI_BYTE, MPI_ANY_SOURCE, 0, self.alarms, &self.listening);
}

/// Returns only if the first rank has not ended the program in good time: it is busy, or stuck.
void raise_alarm(int status, const std::string& message) {
  const Program& self = program();
  Alarm alarm{status};
  message.copy(alarm.message.data(), alarm.message.size() - 1);
  MPI_Send(&alarm, sizeof alarm, MPI_BYTE, 0, 0, self.alarms);
  // One after another, so that only one of them reports.
  std::this_thread::sleep_for(std::chrono::seconds(20 + 3 * std::min(self.world.rank(), 10)));
}

}  // namespace

void join_world(bool needs_mpi) {
  const std::optional<Launch> launch = find_launch();
  if (launch && (needs_mpi || !launch->alone)) connect(*launch);
}

const Group& world() { return program().world; }

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return text.data();
}

void leave_world() {
  Program& self = program();
  if (self.world.network() == nullptr) return;
  wait_for_all(MPI_COMM_WORLD);
  if (self.listening != MPI_REQUEST_NULL) {
    MPI_Cancel(&self.listening);
    MPI_Request_free(&self.listening);
  }
  MPI_Finalize();
}

void fail(int status, const std::string& message,
          const std::function<void(const std::string&)>& report) {
  const Program& self = program();
  if (!self.world.first()) raise_alarm(status, message);
  if (self.speaks) report(self.has_heard ? self.heard.message.data() : message);
  if (self.has_heard) status = self.heard.status;
  std::fflush(stdout);
  // A launcher may end all copies once one has left, so the one that speaks gets a start.
  if (!self.speaks) std::this_thread::sleep_for(std::chrono::seconds(1));
  if (!self.world.alone()) MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace tercet::comm

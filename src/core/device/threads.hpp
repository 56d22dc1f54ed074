#pragma once

#include <omp.h>

namespace tercet {

/// While one of these lives, OpenMP loops that name no number of threads get this one.
class UseThreads {
 public:
  explicit UseThreads(int threads) { omp_set_num_threads(threads); }
  UseThreads(const UseThreads&) = delete;
  UseThreads& operator=(const UseThreads&) = delete;
  ~UseThreads() { omp_set_num_threads(usual_); }

 private:
  int usual_ = omp_get_max_threads();
};

}  // namespace tercet

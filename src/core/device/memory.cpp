#include "core/device/memory.hpp"

#include <sys/mman.h>

namespace tercet {

void ask_for_huge_pages(void* block, std::size_t size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (size < 4 * huge_page) return;
  std::align(huge_page, huge_page, block, size);
  madvise(block, size / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace tercet

// These functions let JavaScript lend threads to the core. wasm/src/helpers.ts is the other side.
// A helper is a bare instance of this module on the same memory, with none of Emscripten's loader.
#include <emscripten/emscripten.h>

#include <atomic>
#include <cstdint>
#include <stdexcept>

#include "base/executor.hpp"

namespace {

using driftline::base::lent_threads;

enum GuardState : std::uint8_t { k_waiting, k_running };

// The first byte of a guard says that its variable is ready, and the rest is ours.
struct Guard {
  std::atomic<bool> ready;
  std::atomic<GuardState> state;
};

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void allow_threads(int most, bool may_sleep) {
  lent_threads().most = most;
  lent_threads().board.poster_may_sleep = may_sleep;
}

EMSCRIPTEN_KEEPALIVE std::size_t thread_local_size() { return __builtin_wasm_tls_size(); }

EMSCRIPTEN_KEEPALIVE int current_shift() { return lent_threads().board.shift(); }
EMSCRIPTEN_KEEPALIVE void dismiss_shift() { lent_threads().board.dismiss(); }
EMSCRIPTEN_KEEPALIVE void serve_shift(int worker, int shift) {
  lent_threads().board.serve(worker, shift);
}

EMSCRIPTEN_KEEPALIVE void abandon_task() {
  lent_threads().board.abandon_task(
      std::make_exception_ptr(std::runtime_error("a thread crashed")));
}

// The C++ library guards a local static with a mutex, which does nothing without Emscripten's own
// threads. These replace its three functions.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __cxa_guard_acquire(Guard* guard) {
  while (guard->state.exchange(k_running) == k_running) {
    if (guard->ready) return 0;
  }
  return 1;
}

void __cxa_guard_release(Guard* guard) { guard->ready = true; }
void __cxa_guard_abort(Guard* guard) { guard->state = k_waiting; }
// NOLINTEND(bugprone-reserved-identifier)
}

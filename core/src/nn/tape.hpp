#pragma once

#include <cstdint>
#include <vector>

#include "nn/network.hpp"

namespace driftline::nn {

// One thread's workspace for running a network many times and then differentiating all the runs.
// It is a stack: `push` and `forward` add rows, `pop` and `backward` take them off in reverse.
//
//   Rows input = tape.push(n);     fill it;  Rows output = tape.forward();
//   Rows gradient = tape.pop(n);      fill it;  Rows input_grad = tape.backward(columns);
//   tape.flush();
//
// A returned view lasts until the next call of the same function.
class Tape {
 public:
  // Both must outlive the tape.
  Tape(const Network& network, const Parameters& parameters);

  // Empties the stack. Backward passes add to `gradient`, laid out as the parameters' values.
  // Without one nothing is recorded, and memory does not grow.
  void reset(float* gradient = nullptr, float dropout = 0, std::uint64_t seed = 0);

  [[nodiscard]] Rows push(int rows);
  Rows forward();

  // Returns zeros, to fill with the loss's gradient in the outputs of the last `rows` rows.
  [[nodiscard]] Rows pop(int rows);

  // Returns the inputs of the rows just pushed or popped.
  [[nodiscard]] Rows input() { return activations_.front().from(first_); }

  // Returns where those rows lie on the stack, for callers that keep more about each row.
  [[nodiscard]] int first_row() const { return first_; }

  // Returns the gradient in the first `columns` inputs. With `squashed`, these inputs came out of a
  // tanh, and the gradient is taken in what went into it.
  Rows backward(int columns, bool squashed = false);

  // Weight gradients are put off until many rows can share one product. This settles them.
  void flush();

 private:
  const std::vector<Layer>& layers_;
  const Parameters& parameters_;
  float* gradient_ = nullptr;
  float keep_ = 1;
  base::Random random_{0};

  std::vector<Matrix> activations_;  // These are each layer's inputs, for every row on the stack.
  Matrix output_;
  int height_ = 0;  // The stack has this many rows.
  int first_ = 0;   // The rows in hand are the `rows_` from here on.
  int rows_ = 0;

  std::vector<Matrix> grads_;  // These are in each layer's outputs, and fill from row `room_` down.
  Matrix input_grad_;
  int room_ = 0;
  int unsettled_ = 0;
};

}  // namespace driftline::nn

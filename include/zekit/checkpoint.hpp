// Saved runs.
#ifndef ZEKIT_CHECKPOINT_HPP
#define ZEKIT_CHECKPOINT_HPP

#include "core.hpp"

namespace zekit {

/// The bytes of a saved run.
using Checkpoint = Lease<const std::byte, zekit_checkpoint, zekit_checkpoint_free>;

namespace detail {

template <class Function, class Raw> Checkpoint save(Function function, Raw *raw) {
    zekit_checkpoint *checkpoint;
    const void *data;
    const std::size_t bytes = count(function, raw, &checkpoint, &data);
    return {checkpoint, {static_cast<const std::byte *>(data), bytes}};
}

} // namespace detail

} // namespace zekit

#endif

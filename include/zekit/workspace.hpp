// What operations on arrays share. Each takes the host's arrays, or else Buffers and Slices.
#ifndef ZEKIT_WORKSPACE_HPP
#define ZEKIT_WORKSPACE_HPP

#include <tuple>

#include "queue.hpp"

namespace zekit {

class Workspace : public Handle<zekit_workspace, zekit_workspace_free> {
  public:
    using Handle::Handle;

    /// Each call that has no buffers chooses its own device.
    Workspace() : Workspace(Optional<Device>()) {
    }
    explicit Workspace(Optional<Device> device) {
        open(zekit_workspace_new, device);
    }

    /// The one that calls use unless they are given another.
    static Workspace shared() {
        return {nullptr, Ownership::borrowed};
    }

    /// With `{}`, calls wait for their work again.
    void set_queue(Optional<Queue> queue) {
        check(zekit_workspace_set_queue(get(), queue));
    }
    void set_recording(Optional<Recording> recording) {
        check(zekit_workspace_set_recording(get(), recording));
    }
    [[nodiscard]] std::size_t scratch_bytes() const {
        return detail::count(zekit_workspace_scratch_bytes, get());
    }
    void release() {
        check(zekit_workspace_release(get()));
    }
};

namespace detail {

template <class T> auto spread(const T &argument) {
    return std::tuple(argument);
}

template <class T> auto spread(const std::span<T> &array) {
    return std::tuple(array.data());
}

template <class T> auto spread(const Slice<T> &array) {
    return std::tuple(array.get(), array.offset_bytes());
}

inline auto spread(const Text &text) {
    return std::tuple(static_cast<const char *>(text));
}

/// Calls an operation's function for the host's arrays, which are spans, or else that for Slices.
template <class OnHost, class OnBuffers, class... Arguments>
void operate(OnHost on_host, OnBuffers on_buffers, const Arguments &...arguments) {
    constexpr bool has_buffers = (DeviceArray<Arguments> || ...);
    static_assert(!has_buffers || !(HostArray<Arguments> || ...),
                  "the arrays of one call must all be the host's, or all be in buffers");
    if constexpr (has_buffers)
        check(std::apply(on_buffers, std::tuple_cat(spread(arguments)...)));
    else
        check(std::apply(on_host, std::tuple_cat(spread(arguments)...)));
}

/// A view of an array, which must have this size.
template <Array A> auto sized(const char *name, A &array, std::size_t size) {
    require_size(name, view(array).size(), size);
    return view(array);
}

/// Stands for an optional array that was left out of a call on arrays like `A`.
template <class T, Array A> auto absent() {
    return std::conditional_t<DeviceArray<A>, Slice<const T>, std::span<const T>>();
}

template <Array A> inline constexpr const char *type_of = type_name<ValueOf<A>>;

} // namespace detail

} // namespace zekit

#endif

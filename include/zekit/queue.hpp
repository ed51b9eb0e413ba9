// Work that runs while the host goes on.
#ifndef ZEKIT_QUEUE_HPP
#define ZEKIT_QUEUE_HPP

#include <chrono>
#include <cmath>

#include "kernel.hpp"

namespace zekit {

using Seconds = std::chrono::duration<double>;

namespace detail {

inline bool is_in_time(zekit_status status) {
    if (status != ZEKIT_TIMED_OUT) check(status);
    return status == ZEKIT_OK;
}

} // namespace detail

class Event : public Handle<zekit_event, zekit_event_free> {
  public:
    using Handle::Handle;

    void wait() const {
        check(zekit_event_wait(get(), HUGE_VAL));
    }
    /// False if the time ran out. The work then goes on.
    [[nodiscard]] bool wait_for(Seconds limit) const {
        return detail::is_in_time(zekit_event_wait(get(), limit.count()));
    }
    /// Waits, and gives how long the work took by the device's clock.
    [[nodiscard]] Seconds duration() const {
        return Seconds(detail::output<double>(zekit_event_seconds, get()));
    }
};

class Recording : public Handle<zekit_recording, zekit_recording_free> {
  public:
    using Handle::Handle;

    Recording() : Recording(Optional<Device>()) {
    }
    explicit Recording(Optional<Device> device) {
        open(zekit_recording_new, device);
    }

    void launch(const Kernel &kernel) {
        check(zekit_recording_launch(get(), kernel.get()));
    }
    template <DeviceArray A> void fill(A &&array, const ValueOf<A> &value) {
        const auto to = array.slice();
        check(zekit_recording_fill(get(), to.get(), to.offset_bytes(), to.size_bytes(), &value,
                                   sizeof value));
    }
    template <DeviceArray A> void copy(const A &array, Slice<ValueOf<A>> to) {
        const auto from = array.slice();
        detail::require_size("to", to.size(), from.size());
        check(zekit_recording_copy(get(), from.get(), from.offset_bytes(), to.get(),
                                   to.offset_bytes(), to.size_bytes()));
    }
};

/// As the last argument of work for a Queue, has the call return an Event that times it.
inline constexpr std::true_type timed;

class Queue : public Handle<zekit_queue, zekit_queue_free> {
    template <bool Timed, class Add, class... Arguments>
    auto add(Add function, const Arguments &...arguments) {
        if constexpr (Timed)
            return detail::make<Event>(function, get(), arguments...);
        else
            check(function(get(), arguments..., nullptr));
    }

  public:
    using Handle::Handle;

    Queue() : Queue(Optional<Device>()) {
    }
    explicit Queue(Optional<Device> device) {
        open(zekit_queue_new, device);
    }

    /// Stands for the default queue of whichever device the work belongs to.
    static Queue defaults() {
        return {nullptr, Ownership::borrowed};
    }
    static Queue wrap(void *native, Optional<Device> device = {}) {
        return detail::make<Queue>(zekit_queue_wrap, device, native);
    }

    [[nodiscard]] void *native() const {
        return detail::output<void *>(zekit_queue_native, get());
    }

    template <bool Timed = false>
    auto launch(const Kernel &kernel, std::bool_constant<Timed> = {}) {
        return add<Timed>(zekit_queue_launch, kernel.get());
    }
    /// `from` must stay as it is until the copy has been waited for, so it is no temporary.
    template <DeviceArray A, HostArrayOf<ValueOf<A>> H, bool Timed = false>
        requires std::ranges::borrowed_range<H>
    auto write(A &&array, H &&from, std::bool_constant<Timed> = {}) {
        const auto to = array.slice();
        detail::require_size("from", std::ranges::size(from), to.size());
        return add<Timed>(zekit_queue_write, to.get(), to.offset_bytes(), std::ranges::data(from),
                          to.size_bytes());
    }
    /// `to` must be left alone until the copy has been waited for.
    template <DeviceArray A, bool Timed = false>
    auto read(const A &array, std::span<ValueOf<A>> to, std::bool_constant<Timed> = {}) {
        const auto from = array.slice();
        detail::require_size("to", to.size(), from.size());
        return add<Timed>(zekit_queue_read, from.get(), from.offset_bytes(), to.data(),
                          to.size_bytes());
    }
    template <DeviceArray A, bool Timed = false>
    auto fill(A &&array, const ValueOf<A> &value, std::bool_constant<Timed> = {}) {
        const auto to = array.slice();
        return add<Timed>(zekit_queue_fill, to.get(), to.offset_bytes(), to.size_bytes(), &value,
                          sizeof value);
    }
    template <DeviceArray A, bool Timed = false>
    auto copy(const A &array, Slice<ValueOf<A>> to, std::bool_constant<Timed> = {}) {
        const auto from = array.slice();
        detail::require_size("to", to.size(), from.size());
        return add<Timed>(zekit_queue_copy, from.get(), from.offset_bytes(), to.get(),
                          to.offset_bytes(), to.size_bytes());
    }
    template <bool Timed = false>
    auto replay(Recording &recording, std::bool_constant<Timed> = {}) {
        return add<Timed>(zekit_queue_replay, recording.get());
    }

    [[nodiscard]] Event mark() {
        return detail::make<Event>(zekit_queue_mark, get());
    }
    /// Makes later work wait for the event. The host does not.
    void wait_for(const Event &event) {
        check(zekit_queue_wait_for(get(), event.get()));
    }

    void finish() {
        check(zekit_queue_finish(get(), HUGE_VAL));
    }
    /// False if the time ran out. The work then goes on.
    [[nodiscard]] bool finish_within(Seconds limit) {
        return detail::is_in_time(zekit_queue_finish(get(), limit.count()));
    }
};

} // namespace zekit

#endif

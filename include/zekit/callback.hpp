// Carrying an exception from a callback, around zekit's own frames, to the call that ran it.
#ifndef ZEKIT_CALLBACK_HPP
#define ZEKIT_CALLBACK_HPP

#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>

#include "core.hpp"

namespace zekit {

namespace detail {

/// Where this thread's innermost call into zekit wants its callbacks' first exception.
inline thread_local std::exception_ptr *thrown_here = nullptr;

/// The `user_data` of a callback, which every object that may call it keeps alive.
class Callback {
  public:
    /// Runs the user's code, and gives 0, or 1 if it threw.
    template <class Body> std::int32_t guard(Body body) noexcept {
        try {
            body();
            return 0;
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            std::exception_ptr &first = thrown_here ? *thrown_here : thrown_elsewhere_;
            if (!first) first = std::current_exception();
            return 1;
        }
    }

    void begin_call() {
        const std::scoped_lock lock(mutex_);
        calls_++;
    }

    /// zekit's own threads cannot say which of several calls they work for. What they threw goes
    /// to those that were cut short, or else to the last that ends.
    std::exception_ptr end_call(bool was_cut_short) {
        const std::scoped_lock lock(mutex_);
        const bool is_last = --calls_ == 0, takes = was_cut_short || (is_last && !is_delivered_);
        std::exception_ptr thrown = takes ? thrown_elsewhere_ : nullptr;
        is_delivered_ = !is_last && (is_delivered_ || thrown);
        if (is_last) thrown_elsewhere_ = nullptr;
        return thrown;
    }

  private:
    std::mutex mutex_;
    std::exception_ptr thrown_elsewhere_;
    std::size_t calls_ = 0;
    bool is_delivered_ = false;
};

template <class F> struct CallbackOf : Callback {
    explicit CallbackOf(F given) : function(std::move(given)) {
    }

    /// Calls `body` with the function behind `user_data`.
    template <class Body> static std::int32_t enter(void *user_data, Body body) noexcept {
        auto &self = *static_cast<CallbackOf *>(user_data);
        return self.guard([&] { body(self.function); });
    }

    /// As `enter`. zekit counts an evaluation that threw, so what it left half made is erased.
    template <class Body>
    static std::int32_t evaluate(void *user_data, std::span<double> values, Body body) noexcept {
        const std::int32_t has_thrown = enter(user_data, body);
        if (has_thrown)
            for (double &value : values) value = std::numeric_limits<double>::quiet_NaN();
        return has_thrown;
    }

    F function;
};

/// A value that any thread reads or replaces.
template <class T> class Guarded {
  public:
    T read() {
        const std::scoped_lock lock(mutex_);
        return value_;
    }

    /// The old value ends outside the lock, since that may run the user's destructors.
    void replace(T value) {
        const std::scoped_lock lock(mutex_);
        std::swap(value_, value);
    }

  private:
    std::mutex mutex_;
    T value_{};
};

/// The `user_data` of a progress callback. It stays in place when its object moves, and a function
/// that is replaced while it runs lives until it returns.
template <class Function>
class Watcher : Callback, public std::enable_shared_from_this<Watcher<Function>> {
  public:
    void replace(Function function) {
        function_.replace(function ? std::make_shared<Function>(std::move(function)) : nullptr);
    }

    template <class... Arguments> std::int32_t tell(Arguments &...arguments) noexcept {
        return guard([&] {
            if (const auto function = function_.read()) (*function)(arguments...);
        });
    }

  private:
    Guarded<std::shared_ptr<Function>> function_;
};

/// Makes a call that may run callbacks, and throws what they threw. `objective` may be null.
template <class Call> zekit_status with_callbacks(std::shared_ptr<Callback> objective, Call call) {
    std::exception_ptr here, elsewhere;
    if (objective) objective->begin_call();
    std::exception_ptr *const outer = std::exchange(thrown_here, &here);
    const zekit_status status = call();
    thrown_here = outer;
    if (objective) elsewhere = objective->end_call(status == ZEKIT_CANCELLED);
    if (here || elsewhere) std::rethrow_exception(here ? here : elsewhere);
    return status;
}

} // namespace detail

} // namespace zekit

#endif

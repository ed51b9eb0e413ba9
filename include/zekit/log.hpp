// The log.
#ifndef ZEKIT_LOG_HPP
#define ZEKIT_LOG_HPP

#include <functional>
#include <memory>
#include <mutex>

#include "core.hpp"

namespace zekit {

/// The views last until the callback returns.
struct LogMessage {
    std::string_view level, source, text;
};

/// "off", "error", "warn", "info", "debug" or "trace".
inline void set_log_level(const Text &level) {
    check(zekit_log_set_level(level));
}

namespace detail {

using LogCallback = std::function<void(const LogMessage &)>;

inline void replace_log_callback(std::unique_ptr<LogCallback> callback) {
    // Never destroyed, since zekit may log while the process exits.
    static auto *const kept = new std::pair<std::mutex, std::unique_ptr<LogCallback>>;
    auto &[mutex, current] = *kept;
    const zekit_log_callback forward = [](void *function, const char *level, const char *source,
                                          const char *text) noexcept {
        (*static_cast<LogCallback *>(function))({level, source, text});
    };
    const std::scoped_lock lock(mutex);
    check(zekit_log_set_callback(callback ? forward : nullptr, callback.get()));
    current.swap(callback);
}

} // namespace detail

/// It may run on zekit's own threads, where no call is waiting to throw, so it must be noexcept.
template <class F>
    requires std::is_nothrow_invocable_v<F &, const LogMessage &>
void set_log_callback(F callback) {
    detail::replace_log_callback(std::make_unique<detail::LogCallback>(std::move(callback)));
}

/// Sends messages to the file or the console again.
inline void remove_log_callback() {
    detail::replace_log_callback(nullptr);
}

} // namespace zekit

#endif

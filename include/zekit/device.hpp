// Finding and opening devices.
#ifndef ZEKIT_DEVICE_HPP
#define ZEKIT_DEVICE_HPP

#include "core.hpp"

namespace zekit {

struct DeviceInfo {
    std::string selector, name;
};

struct MissingBackend {
    std::string backend, reason;
};

inline bool gpu_available() {
    return zekit_gpu_available() != 0;
}

/// The CPU, and each GPU once.
inline std::vector<DeviceInfo> devices() {
    return detail::pairs<DeviceInfo>(zekit_device_count, zekit_device_info);
}

/// As devices(), with a GPU once for each back end that sees it.
inline std::vector<DeviceInfo> routes() {
    return detail::pairs<DeviceInfo>(zekit_route_count, zekit_route_info);
}

inline std::vector<MissingBackend> missing_backends() {
    return detail::pairs<MissingBackend>(zekit_missing_backend_count, zekit_missing_backend_info);
}

class Device : public Handle<zekit_device, zekit_device_free> {
  public:
    struct Needs {
        bool f64 = false;
        std::uint64_t memory = 0;
    };

    /// The driver's handles.
    struct Native {
        void *context, *device;
    };

    using Handle::Handle;

    /// The default device.
    Device() {
        open(zekit_device_open_default);
    }
    /// Such as "cpu" or "cuda:1".
    explicit Device(const Text &selector) {
        open(zekit_device_open, selector);
    }

    static Device cpu(std::size_t threads = 0) {
        return detail::make<Device>(zekit_device_open_cpu, threads);
    }
    static Device with(Needs needs) {
        return detail::make<Device>(zekit_device_open_for, needs.f64, needs.memory);
    }
    static Device wrap(const Text &backend, Native native) {
        return detail::make<Device>(zekit_device_wrap, backend, native.context, native.device);
    }

    [[nodiscard]] std::string selector() const {
        return text("selector").value();
    }
    [[nodiscard]] std::string name() const {
        return text("name").value();
    }
    [[nodiscard]] std::optional<std::string> text(const Text &property) const {
        return detail::nullable(detail::output<const char *>(zekit_device_text, get(), property));
    }
    [[nodiscard]] std::uint64_t number(const Text &property) const {
        return detail::output<std::uint64_t>(zekit_device_number, get(), property);
    }
    [[nodiscard]] bool takes(const Text &format) const {
        return detail::output<std::int32_t>(zekit_device_takes, get(), format) != 0;
    }
    [[nodiscard]] bool is_reproducible() const {
        return detail::output<std::int32_t>(zekit_device_is_reproducible, get()) != 0;
    }
    [[nodiscard]] Native native() const {
        Native handles{};
        check(zekit_device_native(get(), &handles.context, &handles.device));
        return handles;
    }
};

} // namespace zekit

#endif

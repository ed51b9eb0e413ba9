// Kernels from formulas, the catalog and modules.
#ifndef ZEKIT_KERNEL_HPP
#define ZEKIT_KERNEL_HPP

#include <array>

#include "buffer.hpp"

namespace zekit {

/// As an argument, this much local memory for each work-group.
struct Local {
    std::uint32_t bytes;
};

/// As an argument, exactly the bytes of a structure or a vector.
template <Plain T> struct Bytes {
    T value;
};
template <class T> Bytes(T) -> Bytes<T>;

/// A kernel, with the arguments of its next launch.
class Kernel : public Handle<zekit_kernel, zekit_kernel_free> {
  public:
    struct Parameter {
        std::optional<std::string> name;
        std::string kind;
        std::size_t bytes;
    };

    struct GroupLimits {
        std::uint32_t most;
        std::array<std::uint32_t, 3> required;
    };

    struct Origin {
        std::string step;
        std::optional<std::string> path;
    };

    using Handle::Handle;

    /// As in Kernel("size n, f32 a, f32 x[n], f32 y[n]", "y = a*x + y").
    Kernel(const Text &parameters, const Text &formula, Optional<Device> device = {}) {
        open(zekit_kernel_compile, device, parameters, formula);
    }

    [[nodiscard]] Kernel clone() const {
        return detail::make<Kernel>(zekit_kernel_clone, get());
    }

    /// An argument is a Buffer, a Slice, a number, Local or Bytes. A buffer of numbers must have
    /// the type that a formula or the catalog declares; bytes and structures are not checked.
    template <class Argument> Kernel &set(const Text &name, const Argument &argument) {
        return pass(static_cast<const char *>(name), argument);
    }
    template <std::integral Index, class Argument>
    Kernel &set(Index index, const Argument &argument) {
        return pass(static_cast<std::size_t>(index), argument);
    }
    /// Sets the first parameters, in order.
    template <class... Arguments> Kernel &set_all(const Arguments &...arguments) {
        std::size_t index = 0;
        (pass(index++, arguments), ...);
        return *this;
    }

    Kernel &set_items(std::uint64_t x, std::uint64_t y = 1, std::uint64_t z = 1) {
        check(zekit_kernel_set_items(get(), x, y, z));
        return *this;
    }
    Kernel &set_group_size(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
        check(zekit_kernel_set_group_size(get(), x, y, z));
        return *this;
    }

    /// Launches and waits.
    void run() const {
        check(zekit_kernel_run(get()));
    }
    /// Throws if a queued launch of a formula used an index out of range.
    void check_indices() const {
        check(zekit_kernel_check(get()));
    }

    [[nodiscard]] std::vector<Parameter> parameters() const {
        return detail::list(detail::count(zekit_kernel_parameter_count, get()), [&](std::size_t i) {
            const char *name, *kind;
            std::size_t bytes;
            check(zekit_kernel_parameter_info(get(), i, &name, &kind, &bytes));
            return Parameter{detail::nullable(name), kind, bytes};
        });
    }
    [[nodiscard]] GroupLimits group_limits() const {
        GroupLimits limits{};
        auto &[x, y, z] = limits.required;
        check(zekit_kernel_group_limits(get(), &limits.most, &x, &y, &z));
        return limits;
    }
    [[nodiscard]] Origin origin() const {
        const char *step, *path;
        check(zekit_kernel_origin(get(), &step, &path));
        return {step, detail::nullable(path)};
    }

  private:
    template <class Key, class Named, class Indexed, class... Values>
    Kernel &call(Key key, Named named, Indexed indexed, Values... values) {
        if constexpr (std::is_pointer_v<Key>)
            check(named(get(), key, values...));
        else
            check(indexed(get(), key, values...));
        return *this;
    }

    template <class T> void require_elements(const char *name, std::size_t index = 0) const {
        const char *wanted, *given = "another type";
        check(zekit_kernel_element_type(get(), name, index, &wanted));
        if constexpr (Element<T>) given = type_name<T>;
        if (!wanted || std::string_view(wanted) == given) return;
        detail::refuse(
            (name ? '`' + std::string(name) + '`' : "argument " + std::to_string(index)) +
            " must hold " + wanted + ", not " + given);
    }
    template <class T> void require_elements(std::size_t index) const {
        require_elements<T>(nullptr, index);
    }

    template <class Key, DeviceArray A> Kernel &pass(Key key, const A &array) {
        using T = ValueOf<const A>;
        if constexpr (std::is_arithmetic_v<T> && sizeof(T) > 1) require_elements<T>(key);
        const auto slice = array.slice();
        return call(key, zekit_kernel_set_buffer, zekit_kernel_set_buffer_at, slice.get(),
                    slice.offset_bytes());
    }
    template <class Key, std::integral T> Kernel &pass(Key key, T value) {
        const auto wide = static_cast<std::int64_t>(value);
        if (std::is_unsigned_v<T> && wide < 0) return pass(key, Bytes{value});
        return call(key, zekit_kernel_set_integer, zekit_kernel_set_integer_at, wide);
    }
    template <class Key, std::floating_point T> Kernel &pass(Key key, T value) {
        return call(key, zekit_kernel_set_float, zekit_kernel_set_float_at,
                    static_cast<double>(value));
    }
    template <class Key, class T> Kernel &pass(Key key, const Bytes<T> &bytes) {
        return call(key, zekit_kernel_set_bytes, zekit_kernel_set_bytes_at, &bytes.value,
                    sizeof(T));
    }
    template <class Key> Kernel &pass(Key key, Local local) {
        return call(key, zekit_kernel_set_local, zekit_kernel_set_local_at, local.bytes);
    }
};

class BuildOptions : public Handle<zekit_build_options, zekit_build_options_free> {
  public:
    using Handle::Handle;

    BuildOptions() {
        open(zekit_build_options_new);
    }

    BuildOptions &set_flags(const Text &flags) {
        check(zekit_build_options_set_flags(get(), flags));
        return *this;
    }
    template <Plain T> BuildOptions &set_constant(std::uint32_t id, const T &value) {
        check(zekit_build_options_set_constant(get(), id, &value, sizeof value));
        return *this;
    }
};

struct ModuleOptions {
    Optional<Device> device = {};
    Optional<BuildOptions> build = {};
};

class Module : public Handle<zekit_module, zekit_module_free> {
  public:
    using Handle::Handle;

    /// `code` is a string or an array. With `{}` for `format`, the bytes tell it.
    template <HostArray Code>
    Module(const Text &format, const Code &code, ModuleOptions options = {}) {
        open(zekit_module_new, options.device, format, std::ranges::data(code),
             detail::bytes_of(code), options.build);
    }

    static Module load(const std::filesystem::path &path, ModuleOptions options = {}) {
        return detail::make<Module>(zekit_module_load, options.device, detail::utf8(path),
                                    options.build);
    }

    [[nodiscard]] Kernel kernel(const Text &name) const {
        return detail::make<Kernel>(zekit_module_kernel, get(), name);
    }
    [[nodiscard]] std::vector<std::string> kernel_names() const {
        return detail::list(detail::count(zekit_module_kernel_count, get()), [&](std::size_t i) {
            return std::string(detail::output<const char *>(zekit_module_kernel_info, get(), i));
        });
    }
    [[nodiscard]] std::vector<std::byte> native_binary() const {
        const void *code;
        const std::size_t bytes = detail::count(zekit_module_native_binary, get(), &code);
        const auto *first = static_cast<const std::byte *>(code);
        return {first, first + bytes};
    }
};

namespace catalog {

struct Argument {
    std::string name, layout, direction, description;
};

struct Entry {
    std::string name, description, equation;
    std::vector<Argument> arguments;
};

inline std::vector<Entry> entries() {
    return detail::list(detail::count(zekit_catalog_count), [](std::size_t kernel) {
        const auto argument = [&](std::size_t index) {
            const char *name, *layout, *direction, *meaning;
            check(zekit_catalog_argument_info(kernel, index, &name, &layout, &direction, &meaning));
            return Argument{name, layout, direction, meaning};
        };
        const char *name, *description, *equation;
        check(zekit_catalog_info(kernel, &name, &description, &equation));
        return Entry{name, description, equation,
                     detail::list(detail::count(zekit_catalog_argument_count, kernel), argument)};
    });
}

inline Kernel load(const Text &name, Optional<Device> device = {}) {
    return detail::make<Kernel>(zekit_catalog_load, device, name);
}

inline Kernel load_file(const Text &name, const std::filesystem::path &path,
                        Optional<Device> device = {}) {
    return detail::make<Kernel>(zekit_catalog_load_file, device, name, detail::utf8(path));
}

/// The bytes last for the life of the process.
inline std::span<const std::byte> spirv(const Text &name, const Text &target = {}) {
    const void *code;
    const std::size_t bytes = detail::count(zekit_catalog_spirv, name, target, &code);
    return {static_cast<const std::byte *>(code), bytes};
}

} // namespace catalog

} // namespace zekit

#endif

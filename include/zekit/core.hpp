// Errors, handles, and the types that arguments convert to.
#ifndef ZEKIT_CORE_HPP
#define ZEKIT_CORE_HPP

#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "../zekit.h"

namespace zekit {

/// What every failed call throws.
class Error : public std::runtime_error {
  public:
    Error(zekit_status status, const std::string &message)
        : std::runtime_error(message), status_(status) {
    }

    [[nodiscard]] zekit_status status() const noexcept {
        return status_;
    }

  private:
    zekit_status status_;
};

/// Throws unless a call to zekit.h succeeded.
inline void check(zekit_status status) {
    if (status != ZEKIT_OK) throw Error(status, zekit_last_error());
}

inline std::string version() {
    return zekit_version();
}

/// A string argument. It refers to a C string or a named std::string, and keeps any other.
/// `{}` is NULL, where zekit.h allows that.
class Text {
  public:
    Text() = default;
    Text(const char *text) : text_(text) {
    }
    Text(const std::string &text) : text_(text.c_str()) {
        refuse_nul(text);
    }
    Text(std::string &&text) : copy_(std::move(text)) {
        refuse_nul(*copy_);
    }
    Text(std::string_view text) : copy_(text) {
        refuse_nul(text);
    }

    operator const char *() const noexcept {
        return copy_ ? copy_->c_str() : text_;
    }

  private:
    static void refuse_nul(std::string_view text) {
        if (text.find('\0') != std::string_view::npos)
            throw Error(ZEKIT_INVALID_ARGUMENT, "a string has a NUL character inside it");
    }

    const char *text_ = nullptr;
    std::optional<std::string> copy_;
};

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::same_as<T, bool>;

/// Contiguous elements in the host's memory: a vector, an array or a span.
template <class R>
concept HostArray = std::ranges::contiguous_range<R> && std::ranges::sized_range<R>;

template <class R, class T>
concept HostArrayOf = HostArray<R> && std::same_as<std::ranges::range_value_t<R>, T>;

/// An argument that is a span to read, or a list in braces.
template <class T> class Input : public std::span<const T> {
  public:
    Input() = default;
    Input(std::initializer_list<T> list) : std::span<const T>(list) {
    }
    template <HostArrayOf<T> R>
    Input(R &&array) : std::span<const T>(std::ranges::data(array), std::ranges::size(array)) {
    }
};

/// A view of rows that are equally long and lie together.
template <class T> class Rows {
  public:
    Rows(T *data, std::size_t count, std::size_t width)
        : data_(data), count_(count), width_(width) {
    }

    [[nodiscard]] std::size_t size() const noexcept {
        return count_;
    }
    [[nodiscard]] std::size_t width() const noexcept {
        return width_;
    }
    [[nodiscard]] std::span<T> flat() const noexcept {
        return {data_, count_ * width_};
    }
    std::span<T> operator[](std::size_t row) const {
        return {data_ + row * width_, width_};
    }

  private:
    T *data_;
    std::size_t count_, width_;
};

/// As Rows, for a result that owns its numbers.
class Table {
  public:
    Table() = default;
    Table(std::size_t count, std::size_t width)
        : numbers_(count * width), count_(count), width_(width) {
    }

    [[nodiscard]] std::size_t size() const noexcept {
        return count_;
    }
    [[nodiscard]] std::size_t width() const noexcept {
        return width_;
    }
    [[nodiscard]] std::span<double> flat() & noexcept {
        return numbers_;
    }
    [[nodiscard]] std::span<const double> flat() const & noexcept {
        return numbers_;
    }
    std::span<const double> operator[](std::size_t row) const & {
        return flat().subspan(row * width_, width_);
    }

    // A span would outlive a temporary table in a range-for, so these give numbers of their own.
    [[nodiscard]] std::vector<double> flat() && noexcept {
        return count_ = 0, std::move(numbers_);
    }
    std::vector<double> operator[](std::size_t row) && {
        const std::span numbers = (*this)[row];
        return {numbers.begin(), numbers.end()};
    }

    /// Drops the rows from `count` on.
    void truncate(std::size_t count) {
        if (count < count_) numbers_.resize((count_ = count) * width_);
    }

  private:
    std::vector<double> numbers_;
    std::size_t count_ = 0, width_ = 0;
};

/// Says that an object only uses a handle, which someone else frees.
enum class Ownership { owned, borrowed };

/// A handle of zekit.h that frees itself. It moves, and is not copied.
template <class T, auto Free> class Handle {
  public:
    using Raw = T;

    Handle(Raw *raw, Ownership ownership) noexcept : raw_(raw), ownership_(ownership) {
    }
    Handle(Handle &&other) noexcept
        : raw_(other.raw_), ownership_(std::exchange(other.ownership_, std::nullopt)) {
    }
    Handle &operator=(Handle &&other) noexcept {
        Handle taken(std::move(other));
        std::swap(raw_, taken.raw_);
        std::swap(ownership_, taken.ownership_);
        return *this;
    }
    ~Handle() {
        if (ownership_ == Ownership::owned) Free(raw_);
    }

    /// The handle, for calls to zekit.h. NULL would often mean the default, so a spent one throws.
    [[nodiscard]] Raw *get() const {
        if (!ownership_) throw Error(ZEKIT_INVALID_HANDLE, "the object was closed or moved from");
        return raw_;
    }

    /// Frees it now, and reports what the destructor cannot. A second call does nothing.
    void close() {
        if (std::exchange(ownership_, std::nullopt) == Ownership::owned) check(Free(raw_));
    }

    explicit operator bool() const noexcept {
        return ownership_.has_value();
    }

  protected:
    Handle() = default;

    /// Owns what `make` leaves in its last argument.
    template <class Make, class... Arguments> void open(Make make, const Arguments &...arguments) {
        check(make(arguments..., &raw_));
        ownership_ = Ownership::owned;
    }

  private:
    Raw *raw_ = nullptr;
    std::optional<Ownership> ownership_;
};

/// An argument that is an object, or `{}` for zekit's default.
template <class Object> class Optional {
  public:
    Optional() = default;
    Optional(const Object &object) : raw_(object.get()) {
    }

    operator typename Object::Raw *() const noexcept {
        return raw_;
    }

  private:
    typename Object::Raw *raw_ = nullptr;
};

/// Elements in zekit's memory, which last as long as this does. It converts to a span.
template <class T, class Raw, auto Free> class Lease : public Handle<Raw, Free> {
  public:
    Lease(Raw *raw, std::span<T> elements) noexcept
        : Handle<Raw, Free>(raw, Ownership::owned), elements_(elements) {
    }

    [[nodiscard]] T *data() const {
        return static_cast<void>(this->get()), elements_.data();
    }
    [[nodiscard]] std::size_t size() const noexcept {
        return elements_.size();
    }
    [[nodiscard]] T *begin() const {
        return data();
    }
    [[nodiscard]] T *end() const {
        return data() + size();
    }
    T &operator[](std::size_t index) const {
        return data()[index];
    }

  private:
    std::span<T> elements_;
};

/// An option, in words.
struct Option {
    std::string name, description, values, default_value;
};

namespace detail {

/// What `function` leaves in its last argument.
template <class Result, class Function, class... Arguments>
Result output(Function function, const Arguments &...arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

template <class Object, class Function, class... Arguments>
Object make(Function function, const Arguments &...arguments) {
    return Object(output<typename Object::Raw *>(function, arguments...), Ownership::owned);
}

template <class Function, class... Arguments>
std::size_t count(Function function, const Arguments &...arguments) {
    return output<std::size_t>(function, arguments...);
}

template <class Item> auto list(std::size_t count, Item item) {
    std::vector<decltype(item(count))> items;
    items.reserve(count);
    for (std::size_t index = 0; index < count; index++) items.push_back(item(index));
    return items;
}

/// The entries of a `_count` and `_info` pair that gives two strings for each.
template <class Entry, class Count, class Info> std::vector<Entry> pairs(Count counter, Info info) {
    return list(count(counter), [&](std::size_t index) {
        const char *first, *second;
        check(info(index, &first, &second));
        return Entry{first, second};
    });
}

template <class Info, class... Owner>
std::vector<Option> options(std::size_t count, Info info, Owner... owner) {
    return list(count, [&](std::size_t index) {
        const char *name, *description, *values, *preset;
        check(info(owner..., index, &name, &description, &values, &preset));
        return Option{name, description, values, preset};
    });
}

inline std::optional<std::string> nullable(const char *text) {
    return text ? std::optional<std::string>(text) : std::nullopt;
}

inline Text utf8(const std::filesystem::path &path) {
    const std::u8string text = path.u8string();
    return std::string(text.begin(), text.end());
}

/// The shortest text that reads back as `value`, in any locale.
template <Number T> std::string decimal(T value) {
    char digits[64];
    return {digits, std::to_chars(digits, std::end(digits), value).ptr};
}

template <HostArray R> std::size_t bytes_of(const R &array) {
    return std::ranges::size(array) * sizeof(std::ranges::range_value_t<R>);
}

[[noreturn]] inline void refuse(const std::string &message) {
    throw Error(ZEKIT_INVALID_ARGUMENT, message);
}

// Where zekit.h takes a pointer without its length, only these can keep it inside the array.

inline void require_size(const char *name, std::size_t size, std::size_t needed) {
    if (size != needed)
        refuse('`' + std::string(name) + "` has " + std::to_string(size) + " elements, and needs " +
               std::to_string(needed));
}

inline std::size_t product(std::size_t a, std::size_t b) {
    if (b != 0 && a > SIZE_MAX / b)
        refuse(std::to_string(a) + " times " + std::to_string(b) + " is too large a size");
    return a * b;
}

/// With a width of 0 there are none, and zekit.h says what is wrong with that.
inline std::size_t row_count(const char *name, std::size_t size, std::size_t width) {
    if (width == 0) return 0;
    if (size % width != 0)
        refuse('`' + std::string(name) + "` has " + std::to_string(size) +
               " elements, which are not whole rows of " + std::to_string(width));
    return size / width;
}

} // namespace detail

/// A type that zekit computes on: float, double, or an integer of 32 or 64 bits.
template <class T>
concept Element = std::same_as<T, float> || std::same_as<T, double> ||
                  (std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8));

/// Its name in zekit.h.
template <Element T>
inline constexpr const char *type_name = std::floating_point<T> ? (sizeof(T) == 4 ? "f32" : "f64")
                                         : std::is_signed_v<T>  ? (sizeof(T) == 4 ? "i32" : "i64")
                                                                : (sizeof(T) == 4 ? "u32" : "u64");

/// A type whose bytes can go to a device and back.
template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

} // namespace zekit

#endif

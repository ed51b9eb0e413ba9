// Typed memory on a device.
#ifndef ZEKIT_BUFFER_HPP
#define ZEKIT_BUFFER_HPP

#include "device.hpp"

namespace zekit {

/// A shared or host buffer's elements, for the host.
template <class T> using View = Lease<T, zekit_view, zekit_view_free>;

/// Part of a buffer, which it does not own: to a Buffer what a span is to a vector.
template <class T> class Slice {
  public:
    using element_type = T;
    using value_type = std::remove_const_t<T>;
    using Raw = std::conditional_t<std::is_const_v<T>, const zekit_buffer, zekit_buffer>;

    Slice() = default;
    Slice(Raw *buffer, std::size_t offset_bytes, std::size_t size)
        : buffer_(buffer), offset_(offset_bytes), size_(size) {
    }

    operator Slice<const T>() const
        requires(!std::is_const_v<T>)
    {
        return {buffer_, offset_, size_};
    }

    [[nodiscard]] Raw *get() const noexcept {
        return buffer_;
    }
    [[nodiscard]] std::size_t offset_bytes() const noexcept {
        return offset_;
    }
    [[nodiscard]] std::size_t size() const noexcept {
        return size_;
    }
    [[nodiscard]] std::size_t size_bytes() const noexcept {
        return size_ * sizeof(T);
    }

    [[nodiscard]] Slice slice() const noexcept {
        return *this;
    }
    [[nodiscard]] Slice slice(std::size_t first, std::size_t count) const {
        if (first > size_ || count > size_ - first)
            detail::refuse(std::to_string(count) + " elements from " + std::to_string(first) +
                           " are not within " + std::to_string(size_));
        return {buffer_, offset_ + first * sizeof(T), count};
    }

    void write(Input<value_type> from) const {
        detail::require_size("from", from.size(), size_);
        check(zekit_buffer_write(buffer_, offset_, from.data(), size_bytes()));
    }
    void read(std::span<value_type> to) const {
        detail::require_size("to", to.size(), size_);
        check(zekit_buffer_read(buffer_, offset_, to.data(), size_bytes()));
    }
    [[nodiscard]] std::vector<value_type> read() const {
        std::vector<value_type> elements(size_);
        read(elements);
        return elements;
    }
    void fill(const value_type &value) const {
        check(zekit_buffer_fill(buffer_, offset_, size_bytes(), &value, sizeof value));
    }
    /// The two may be on any devices.
    void copy_to(Slice<value_type> to) const {
        detail::require_size("to", to.size(), size_);
        check(zekit_buffer_copy(buffer_, offset_, to.get(), to.offset_bytes(), size_bytes()));
    }

  private:
    Raw *buffer_ = nullptr;
    std::size_t offset_ = 0, size_ = 0;
};

/// Elements on a device. `placement` is "device", "shared" or "host".
template <Plain T> class Buffer : public Handle<zekit_buffer, zekit_buffer_free> {
  public:
    using value_type = T;

    /// `size` zeros.
    explicit Buffer(std::size_t size, const Text &placement = {}, Optional<Device> device = {})
        : size_(size) {
        open(zekit_buffer_new, device, detail::product(size, sizeof(T)), placement);
    }
    Buffer(zekit_buffer *raw, Ownership ownership)
        : Handle(raw, ownership), size_(detail::count(zekit_buffer_size, raw) / sizeof(T)) {
    }

    static Buffer upload(Input<T> from, const Text &placement = {}, Optional<Device> device = {}) {
        Buffer buffer(from.size(), placement, device);
        buffer.write(from);
        return buffer;
    }
    /// Your own memory, which must outlive the buffer and all work on it.
    static Buffer wrap(void *memory, std::size_t size, Optional<Device> device = {}) {
        return detail::make<Buffer>(zekit_buffer_wrap, device, memory,
                                    detail::product(size, sizeof(T)));
    }

    [[nodiscard]] std::size_t size() const noexcept {
        return size_;
    }
    [[nodiscard]] void *native() const {
        return detail::output<void *>(zekit_buffer_native, get());
    }

    [[nodiscard]] Slice<T> slice() {
        return {get(), 0, size_};
    }
    [[nodiscard]] Slice<const T> slice() const {
        return {get(), 0, size_};
    }
    [[nodiscard]] Slice<T> slice(std::size_t first, std::size_t count) {
        return slice().slice(first, count);
    }
    [[nodiscard]] Slice<const T> slice(std::size_t first, std::size_t count) const {
        return slice().slice(first, count);
    }
    operator Slice<T>() {
        return slice();
    }
    operator Slice<const T>() const {
        return slice();
    }

    void write(Input<T> from) {
        slice().write(from);
    }
    void read(std::span<T> to) const {
        slice().read(to);
    }
    [[nodiscard]] std::vector<T> read() const {
        return slice().read();
    }
    void fill(const T &value) {
        slice().fill(value);
    }
    void copy_to(Slice<T> to) const {
        slice().copy_to(to);
    }

    /// Waits for work on the buffer. The view outlives it, if need be.
    [[nodiscard]] View<T> map() {
        zekit_view *view;
        void *address;
        check(zekit_buffer_map(get(), &view, &address));
        return {view, {static_cast<T *>(address), size_}};
    }

  private:
    std::size_t size_;
};

/// A Buffer or a Slice.
template <class A>
concept DeviceArray = requires(A &array) { array.slice().offset_bytes(); };

template <class A>
concept Array = HostArray<A> || DeviceArray<A>;

namespace detail {

template <HostArray A> auto view(A &array) {
    return std::span(std::ranges::data(array), std::ranges::size(array));
}

template <DeviceArray A> auto view(A &array) {
    return array.slice();
}

} // namespace detail

/// The type of an array's elements.
template <Array A> using ValueOf = typename decltype(detail::view(std::declval<A &>()))::value_type;

template <class A, class T>
concept ArrayOf = Array<A> && std::same_as<ValueOf<A>, T>;

} // namespace zekit

#endif

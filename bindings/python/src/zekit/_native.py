# Generated from include/zekit.h by `make bindings`. Do not edit.
# ruff: noqa: E501
# fmt: off
"""The C API, with arguments that ctypes would silently cut short refused, and failures raised."""

import ctypes as _c

from ._library import Pointer, declare, failure, signed, text, unsigned

COLONY_CALLBACK = _c.CFUNCTYPE(_c.c_int32, _c.c_void_p, _c.c_void_p)
LOG_CALLBACK = _c.CFUNCTYPE(None, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_char_p)
NETWORK_CALLBACK = _c.CFUNCTYPE(_c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_double)
BATCH_OBJECTIVE = _c.CFUNCTYPE(_c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p)
BATCH_CALLBACK = _c.CFUNCTYPE(_c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
POINT_CALLBACK = _c.CFUNCTYPE(_c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
DEVICE_CALLBACK = _c.CFUNCTYPE(_c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
PROGRESS_CALLBACK = _c.CFUNCTYPE(_c.c_int32, _c.c_void_p, _c.c_void_p)

_version = declare("zekit_version", _c.c_char_p)
def version() -> str:
    return str(_version(), "utf-8", "replace")

_algorithm_count = declare("zekit_algorithm_count", _c.c_int32, _c.c_void_p)
def algorithm_count(count_: Pointer, /) -> None:
    if status := _algorithm_count(count_):
        raise failure(status)

_algorithm_info = declare("zekit_algorithm_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def algorithm_info(index_: int, name_: Pointer, description_: Pointer, /) -> None:
    if status := _algorithm_info(unsigned("index", index_, 64), name_, description_):
        raise failure(status)

_option_count = declare("zekit_option_count", _c.c_int32, _c.c_size_t, _c.c_void_p)
def option_count(algorithm_: int, count_: Pointer, /) -> None:
    if status := _option_count(unsigned("algorithm", algorithm_, 64), count_):
        raise failure(status)

_option_info = declare("zekit_option_info", _c.c_int32, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def option_info(algorithm_: int, index_: int, name_: Pointer, description_: Pointer, values_: Pointer, default_value_: Pointer, /) -> None:
    if status := _option_info(unsigned("algorithm", algorithm_, 64), unsigned("index", index_, 64), name_, description_, values_, default_value_):
        raise failure(status)

_optimizer_ask = declare("zekit_optimizer_ask", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def optimizer_ask(optimizer_: Pointer, ids_: Pointer, capacity_: int, points_: Pointer, points_length_: int, count_: Pointer, stop_: Pointer, /) -> None:
    if status := _optimizer_ask(optimizer_, ids_, unsigned("capacity", capacity_, 64), points_, unsigned("points_length", points_length_, 64), count_, stop_):
        raise failure(status)

_optimizer_tell = declare("zekit_optimizer_tell", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def optimizer_tell(optimizer_: Pointer, ids_: Pointer, count_: int, values_: Pointer, values_length_: int, constraints_: Pointer, constraints_length_: int, /) -> None:
    if status := _optimizer_tell(optimizer_, ids_, unsigned("count", count_, 64), values_, unsigned("values_length", values_length_, 64), constraints_, unsigned("constraints_length", constraints_length_, 64)):
        raise failure(status)

_buffer_new = declare("zekit_buffer_new", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_char_p, _c.c_void_p)
def buffer_new(device_: Pointer, bytes_: int, placement_: str | None, buffer_: Pointer, /) -> None:
    if status := _buffer_new(device_, unsigned("bytes", bytes_, 64), text("placement", placement_), buffer_):
        raise failure(status)

_buffer_wrap = declare("zekit_buffer_wrap", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def buffer_wrap(device_: Pointer, memory_: Pointer, bytes_: int, buffer_: Pointer, /) -> None:
    if status := _buffer_wrap(device_, memory_, unsigned("bytes", bytes_, 64), buffer_):
        raise failure(status)

_buffer_size = declare("zekit_buffer_size", _c.c_int32, _c.c_void_p, _c.c_void_p)
def buffer_size(buffer_: Pointer, bytes_: Pointer, /) -> None:
    if status := _buffer_size(buffer_, bytes_):
        raise failure(status)

_buffer_native = declare("zekit_buffer_native", _c.c_int32, _c.c_void_p, _c.c_void_p)
def buffer_native(buffer_: Pointer, memory_: Pointer, /) -> None:
    if status := _buffer_native(buffer_, memory_):
        raise failure(status)

_buffer_write = declare("zekit_buffer_write", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def buffer_write(buffer_: Pointer, offset_: int, data_: Pointer, bytes_: int, /) -> None:
    if status := _buffer_write(buffer_, unsigned("offset", offset_, 64), data_, unsigned("bytes", bytes_, 64)):
        raise failure(status)

_buffer_read = declare("zekit_buffer_read", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def buffer_read(buffer_: Pointer, offset_: int, data_: Pointer, bytes_: int, /) -> None:
    if status := _buffer_read(buffer_, unsigned("offset", offset_, 64), data_, unsigned("bytes", bytes_, 64)):
        raise failure(status)

_buffer_fill = declare("zekit_buffer_fill", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def buffer_fill(buffer_: Pointer, offset_: int, bytes_: int, pattern_: Pointer, pattern_bytes_: int, /) -> None:
    if status := _buffer_fill(buffer_, unsigned("offset", offset_, 64), unsigned("bytes", bytes_, 64), pattern_, unsigned("pattern_bytes", pattern_bytes_, 64)):
        raise failure(status)

_buffer_copy = declare("zekit_buffer_copy", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t)
def buffer_copy(source_: Pointer, source_offset_: int, target_: Pointer, target_offset_: int, bytes_: int, /) -> None:
    if status := _buffer_copy(source_, unsigned("source_offset", source_offset_, 64), target_, unsigned("target_offset", target_offset_, 64), unsigned("bytes", bytes_, 64)):
        raise failure(status)

_buffer_map = declare("zekit_buffer_map", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def buffer_map(buffer_: Pointer, view_: Pointer, address_: Pointer, /) -> None:
    if status := _buffer_map(buffer_, view_, address_):
        raise failure(status)

_view_free = declare("zekit_view_free", _c.c_int32, _c.c_void_p)
def view_free(view_: Pointer, /) -> None:
    if status := _view_free(view_):
        raise failure(status)

_buffer_free = declare("zekit_buffer_free", _c.c_int32, _c.c_void_p)
def buffer_free(buffer_: Pointer, /) -> None:
    if status := _buffer_free(buffer_):
        raise failure(status)

_catalog_count = declare("zekit_catalog_count", _c.c_int32, _c.c_void_p)
def catalog_count(count_: Pointer, /) -> None:
    if status := _catalog_count(count_):
        raise failure(status)

_catalog_info = declare("zekit_catalog_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def catalog_info(index_: int, name_: Pointer, description_: Pointer, equation_: Pointer, /) -> None:
    if status := _catalog_info(unsigned("index", index_, 64), name_, description_, equation_):
        raise failure(status)

_catalog_argument_count = declare("zekit_catalog_argument_count", _c.c_int32, _c.c_size_t, _c.c_void_p)
def catalog_argument_count(kernel_: int, count_: Pointer, /) -> None:
    if status := _catalog_argument_count(unsigned("kernel", kernel_, 64), count_):
        raise failure(status)

_catalog_argument_info = declare("zekit_catalog_argument_info", _c.c_int32, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def catalog_argument_info(kernel_: int, index_: int, name_: Pointer, layout_: Pointer, direction_: Pointer, description_: Pointer, /) -> None:
    if status := _catalog_argument_info(unsigned("kernel", kernel_, 64), unsigned("index", index_, 64), name_, layout_, direction_, description_):
        raise failure(status)

_catalog_spirv = declare("zekit_catalog_spirv", _c.c_int32, _c.c_char_p, _c.c_char_p, _c.c_void_p, _c.c_void_p)
def catalog_spirv(name_: str | None, target_: str | None, code_: Pointer, bytes_: Pointer, /) -> None:
    if status := _catalog_spirv(text("name", name_), text("target", target_), code_, bytes_):
        raise failure(status)

_catalog_load = declare("zekit_catalog_load", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p)
def catalog_load(device_: Pointer, name_: str | None, kernel_: Pointer, /) -> None:
    if status := _catalog_load(device_, text("name", name_), kernel_):
        raise failure(status)

_catalog_load_file = declare("zekit_catalog_load_file", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_void_p)
def catalog_load_file(device_: Pointer, name_: str | None, path_: str | None, kernel_: Pointer, /) -> None:
    if status := _catalog_load_file(device_, text("name", name_), text("path", path_), kernel_):
        raise failure(status)

_kernel_origin = declare("zekit_kernel_origin", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def kernel_origin(kernel_: Pointer, step_: Pointer, path_: Pointer, /) -> None:
    if status := _kernel_origin(kernel_, step_, path_):
        raise failure(status)

_optimizer_save = declare("zekit_optimizer_save", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def optimizer_save(optimizer_: Pointer, checkpoint_: Pointer, data_: Pointer, bytes_: Pointer, /) -> None:
    if status := _optimizer_save(optimizer_, checkpoint_, data_, bytes_):
        raise failure(status)

_optimizer_save_file = declare("zekit_optimizer_save_file", _c.c_int32, _c.c_void_p, _c.c_char_p)
def optimizer_save_file(optimizer_: Pointer, path_: str | None, /) -> None:
    if status := _optimizer_save_file(optimizer_, text("path", path_)):
        raise failure(status)

_optimizer_restore = declare("zekit_optimizer_restore", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def optimizer_restore(optimizer_: Pointer, data_: Pointer, bytes_: int, /) -> None:
    if status := _optimizer_restore(optimizer_, data_, unsigned("bytes", bytes_, 64)):
        raise failure(status)

_optimizer_restore_file = declare("zekit_optimizer_restore_file", _c.c_int32, _c.c_void_p, _c.c_char_p)
def optimizer_restore_file(optimizer_: Pointer, path_: str | None, /) -> None:
    if status := _optimizer_restore_file(optimizer_, text("path", path_)):
        raise failure(status)

_checkpoint_free = declare("zekit_checkpoint_free", _c.c_int32, _c.c_void_p)
def checkpoint_free(checkpoint_: Pointer, /) -> None:
    if status := _checkpoint_free(checkpoint_):
        raise failure(status)

_colony_from_points = declare("zekit_colony_from_points", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_char_p, _c.c_void_p)
def colony_from_points(device_: Pointer, points_: Pointer, count_: int, dimensions_: int, metric_: str | None, colony_: Pointer, /) -> None:
    if status := _colony_from_points(device_, points_, unsigned("count", count_, 64), unsigned("dimensions", dimensions_, 64), text("metric", metric_), colony_):
        raise failure(status)

_colony_from_matrix = declare("zekit_colony_from_matrix", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def colony_from_matrix(device_: Pointer, distances_: Pointer, count_: int, colony_: Pointer, /) -> None:
    if status := _colony_from_matrix(device_, distances_, unsigned("count", count_, 64), colony_):
        raise failure(status)

_colony_set = declare("zekit_colony_set", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_double)
def colony_set(colony_: Pointer, name_: str | None, value_: float, /) -> None:
    if status := _colony_set(colony_, text("name", name_), float(value_)):
        raise failure(status)

_colony_set_text = declare("zekit_colony_set_text", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p)
def colony_set_text(colony_: Pointer, name_: str | None, value_: str | None, /) -> None:
    if status := _colony_set_text(colony_, text("name", name_), text("value", value_)):
        raise failure(status)

_colony_option_count = declare("zekit_colony_option_count", _c.c_int32, _c.c_void_p)
def colony_option_count(count_: Pointer, /) -> None:
    if status := _colony_option_count(count_):
        raise failure(status)

_colony_option_info = declare("zekit_colony_option_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def colony_option_info(index_: int, name_: Pointer, description_: Pointer, values_: Pointer, default_value_: Pointer, /) -> None:
    if status := _colony_option_info(unsigned("index", index_, 64), name_, description_, values_, default_value_):
        raise failure(status)

_colony_set_progress_callback = declare("zekit_colony_set_progress_callback", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def colony_set_progress_callback(colony_: Pointer, callback_: Pointer, user_data_: Pointer, /) -> None:
    if status := _colony_set_progress_callback(colony_, callback_, user_data_):
        raise failure(status)

_colony_run = declare("zekit_colony_run", _c.c_int32, _c.c_void_p)
def colony_run(colony_: Pointer, /) -> None:
    if status := _colony_run(colony_):
        raise failure(status)

_colony_step = declare("zekit_colony_step", _c.c_int32, _c.c_void_p, _c.c_void_p)
def colony_step(colony_: Pointer, stop_: Pointer, /) -> None:
    if status := _colony_step(colony_, stop_):
        raise failure(status)

_colony_cancel = declare("zekit_colony_cancel", _c.c_int32, _c.c_void_p)
def colony_cancel(colony_: Pointer, /) -> None:
    if status := _colony_cancel(colony_):
        raise failure(status)

_colony_reset = declare("zekit_colony_reset", _c.c_int32, _c.c_void_p)
def colony_reset(colony_: Pointer, /) -> None:
    if status := _colony_reset(colony_):
        raise failure(status)

_colony_best = declare("zekit_colony_best", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def colony_best(colony_: Pointer, tour_: Pointer, count_: int, length_: Pointer, /) -> None:
    if status := _colony_best(colony_, tour_, unsigned("count", count_, 64), length_):
        raise failure(status)

_colony_progress = declare("zekit_colony_progress", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def colony_progress(colony_: Pointer, generations_: Pointer, evaluations_: Pointer, seconds_: Pointer, fraction_: Pointer, best_: Pointer, /) -> None:
    if status := _colony_progress(colony_, generations_, evaluations_, seconds_, fraction_, best_):
        raise failure(status)

_colony_state = declare("zekit_colony_state", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def colony_state(colony_: Pointer, stop_: Pointer, device_: Pointer, /) -> None:
    if status := _colony_state(colony_, stop_, device_):
        raise failure(status)

_colony_free = declare("zekit_colony_free", _c.c_int32, _c.c_void_p)
def colony_free(colony_: Pointer, /) -> None:
    if status := _colony_free(colony_):
        raise failure(status)

_gpu_available = declare("zekit_gpu_available", _c.c_int32)
def gpu_available() -> int:
    return int(_gpu_available())

_device_count = declare("zekit_device_count", _c.c_int32, _c.c_void_p)
def device_count(count_: Pointer, /) -> None:
    if status := _device_count(count_):
        raise failure(status)

_device_info = declare("zekit_device_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def device_info(index_: int, selector_: Pointer, name_: Pointer, /) -> None:
    if status := _device_info(unsigned("index", index_, 64), selector_, name_):
        raise failure(status)

_route_count = declare("zekit_route_count", _c.c_int32, _c.c_void_p)
def route_count(count_: Pointer, /) -> None:
    if status := _route_count(count_):
        raise failure(status)

_route_info = declare("zekit_route_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def route_info(index_: int, selector_: Pointer, name_: Pointer, /) -> None:
    if status := _route_info(unsigned("index", index_, 64), selector_, name_):
        raise failure(status)

_missing_backend_count = declare("zekit_missing_backend_count", _c.c_int32, _c.c_void_p)
def missing_backend_count(count_: Pointer, /) -> None:
    if status := _missing_backend_count(count_):
        raise failure(status)

_missing_backend_info = declare("zekit_missing_backend_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def missing_backend_info(index_: int, backend_: Pointer, reason_: Pointer, /) -> None:
    if status := _missing_backend_info(unsigned("index", index_, 64), backend_, reason_):
        raise failure(status)

_device_open = declare("zekit_device_open", _c.c_int32, _c.c_char_p, _c.c_void_p)
def device_open(selector_: str | None, device_: Pointer, /) -> None:
    if status := _device_open(text("selector", selector_), device_):
        raise failure(status)

_device_open_default = declare("zekit_device_open_default", _c.c_int32, _c.c_void_p)
def device_open_default(device_: Pointer, /) -> None:
    if status := _device_open_default(device_):
        raise failure(status)

_device_open_for = declare("zekit_device_open_for", _c.c_int32, _c.c_int32, _c.c_uint64, _c.c_void_p)
def device_open_for(f64_: int, memory_: int, device_: Pointer, /) -> None:
    if status := _device_open_for(signed("f64", f64_, 32), unsigned("memory", memory_, 64), device_):
        raise failure(status)

_device_wrap = declare("zekit_device_wrap", _c.c_int32, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def device_wrap(backend_: str | None, native_context_: Pointer, native_device_: Pointer, device_: Pointer, /) -> None:
    if status := _device_wrap(text("backend", backend_), native_context_, native_device_, device_):
        raise failure(status)

_device_native = declare("zekit_device_native", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def device_native(device_: Pointer, native_context_: Pointer, native_device_: Pointer, /) -> None:
    if status := _device_native(device_, native_context_, native_device_):
        raise failure(status)

_device_takes = declare("zekit_device_takes", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p)
def device_takes(device_: Pointer, format_: str | None, answer_: Pointer, /) -> None:
    if status := _device_takes(device_, text("format", format_), answer_):
        raise failure(status)

_device_is_reproducible = declare("zekit_device_is_reproducible", _c.c_int32, _c.c_void_p, _c.c_void_p)
def device_is_reproducible(device_: Pointer, answer_: Pointer, /) -> None:
    if status := _device_is_reproducible(device_, answer_):
        raise failure(status)

_device_open_cpu = declare("zekit_device_open_cpu", _c.c_int32, _c.c_size_t, _c.c_void_p)
def device_open_cpu(threads_: int, device_: Pointer, /) -> None:
    if status := _device_open_cpu(unsigned("threads", threads_, 64), device_):
        raise failure(status)

_device_text = declare("zekit_device_text", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p)
def device_text(device_: Pointer, property_: str | None, value_: Pointer, /) -> None:
    if status := _device_text(device_, text("property", property_), value_):
        raise failure(status)

_device_number = declare("zekit_device_number", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p)
def device_number(device_: Pointer, property_: str | None, value_: Pointer, /) -> None:
    if status := _device_number(device_, text("property", property_), value_):
        raise failure(status)

_device_free = declare("zekit_device_free", _c.c_int32, _c.c_void_p)
def device_free(device_: Pointer, /) -> None:
    if status := _device_free(device_):
        raise failure(status)

_distance_matrix = declare("zekit_distance_matrix", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def distance_matrix(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, points_: Pointer, count_: int, distances_: Pointer, /) -> None:
    if status := _distance_matrix(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), points_, unsigned("count", count_, 64), distances_):
        raise failure(status)

_distance_matrix_buffers = declare("zekit_distance_matrix_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def distance_matrix_buffers(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, points_: Pointer, points_offset_: int, count_: int, distances_: Pointer, distances_offset_: int, /) -> None:
    if status := _distance_matrix_buffers(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), distances_, unsigned("distances_offset", distances_offset_, 64)):
        raise failure(status)

_condensed_distances = declare("zekit_condensed_distances", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def condensed_distances(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, points_: Pointer, count_: int, distances_: Pointer, /) -> None:
    if status := _condensed_distances(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), points_, unsigned("count", count_, 64), distances_):
        raise failure(status)

_condensed_distances_buffers = declare("zekit_condensed_distances_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def condensed_distances_buffers(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, points_: Pointer, points_offset_: int, count_: int, distances_: Pointer, distances_offset_: int, /) -> None:
    if status := _condensed_distances_buffers(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), distances_, unsigned("distances_offset", distances_offset_, 64)):
        raise failure(status)

_distances_between = declare("zekit_distances_between", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def distances_between(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, rows_: Pointer, row_count_: int, columns_: Pointer, column_count_: int, distances_: Pointer, /) -> None:
    if status := _distances_between(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), rows_, unsigned("row_count", row_count_, 64), columns_, unsigned("column_count", column_count_, 64), distances_):
        raise failure(status)

_distances_between_buffers = declare("zekit_distances_between_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def distances_between_buffers(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, rows_: Pointer, rows_offset_: int, row_count_: int, columns_: Pointer, columns_offset_: int, column_count_: int, distances_: Pointer, distances_offset_: int, /) -> None:
    if status := _distances_between_buffers(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), rows_, unsigned("rows_offset", rows_offset_, 64), unsigned("row_count", row_count_, 64), columns_, unsigned("columns_offset", columns_offset_, 64), unsigned("column_count", column_count_, 64), distances_, unsigned("distances_offset", distances_offset_, 64)):
        raise failure(status)

_nearest = declare("zekit_nearest", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def nearest(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, queries_: Pointer, query_count_: int, points_: Pointer, count_: int, k_: int, indices_: Pointer, distances_: Pointer, /) -> None:
    if status := _nearest(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), queries_, unsigned("query_count", query_count_, 64), points_, unsigned("count", count_, 64), unsigned("k", k_, 64), indices_, distances_):
        raise failure(status)

_nearest_buffers = declare("zekit_nearest_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def nearest_buffers(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, queries_: Pointer, queries_offset_: int, query_count_: int, points_: Pointer, points_offset_: int, count_: int, k_: int, indices_: Pointer, indices_offset_: int, distances_: Pointer, distances_offset_: int, /) -> None:
    if status := _nearest_buffers(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), queries_, unsigned("queries_offset", queries_offset_, 64), unsigned("query_count", query_count_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), unsigned("k", k_, 64), indices_, unsigned("indices_offset", indices_offset_, 64), distances_, unsigned("distances_offset", distances_offset_, 64)):
        raise failure(status)

_nearest_within = declare("zekit_nearest_within", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def nearest_within(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, points_: Pointer, count_: int, k_: int, indices_: Pointer, distances_: Pointer, /) -> None:
    if status := _nearest_within(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), points_, unsigned("count", count_, 64), unsigned("k", k_, 64), indices_, distances_):
        raise failure(status)

_nearest_within_buffers = declare("zekit_nearest_within_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def nearest_within_buffers(workspace_: Pointer, element_type_: str | None, metric_: str | None, dimensions_: int, points_: Pointer, points_offset_: int, count_: int, k_: int, indices_: Pointer, indices_offset_: int, distances_: Pointer, distances_offset_: int, /) -> None:
    if status := _nearest_within_buffers(workspace_, text("element_type", element_type_), text("metric", metric_), unsigned("dimensions", dimensions_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), unsigned("k", k_, 64), indices_, unsigned("indices_offset", indices_offset_, 64), distances_, unsigned("distances_offset", distances_offset_, 64)):
        raise failure(status)

_fit_new = declare("zekit_fit_new", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p)
def fit_new(device_: Pointer, model_: str | None, fit_: Pointer, /) -> None:
    if status := _fit_new(device_, text("model", model_), fit_):
        raise failure(status)

_fit_add_parameter = declare("zekit_fit_add_parameter", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_size_t, _c.c_double, _c.c_double)
def fit_add_parameter(fit_: Pointer, name_: str | None, length_: int, lower_: float, upper_: float, /) -> None:
    if status := _fit_add_parameter(fit_, text("name", name_), unsigned("length", length_, 64), float(lower_), float(upper_)):
        raise failure(status)

_fit_set_bounds = declare("zekit_fit_set_bounds", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_set_bounds(fit_: Pointer, name_: str | None, lower_: Pointer, upper_: Pointer, length_: int, /) -> None:
    if status := _fit_set_bounds(fit_, text("name", name_), lower_, upper_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_set_start = declare("zekit_fit_set_start", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def fit_set_start(fit_: Pointer, name_: str | None, values_: Pointer, length_: int, /) -> None:
    if status := _fit_set_start(fit_, text("name", name_), values_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_set_data = declare("zekit_fit_set_data", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t)
def fit_set_data(fit_: Pointer, name_: str | None, values_: Pointer, rows_: int, sets_: int, /) -> None:
    if status := _fit_set_data(fit_, text("name", name_), values_, unsigned("rows", rows_, 64), unsigned("sets", sets_, 64)):
        raise failure(status)

_fit_set_weights = declare("zekit_fit_set_weights", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_size_t)
def fit_set_weights(fit_: Pointer, values_: Pointer, rows_: int, sets_: int, /) -> None:
    if status := _fit_set_weights(fit_, values_, unsigned("rows", rows_, 64), unsigned("sets", sets_, 64)):
        raise failure(status)

_fit_set = declare("zekit_fit_set", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_double)
def fit_set(fit_: Pointer, name_: str | None, value_: float, /) -> None:
    if status := _fit_set(fit_, text("name", name_), float(value_)):
        raise failure(status)

_fit_set_text = declare("zekit_fit_set_text", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p)
def fit_set_text(fit_: Pointer, name_: str | None, value_: str | None, /) -> None:
    if status := _fit_set_text(fit_, text("name", name_), text("value", value_)):
        raise failure(status)

_fit_option_count = declare("zekit_fit_option_count", _c.c_int32, _c.c_void_p)
def fit_option_count(count_: Pointer, /) -> None:
    if status := _fit_option_count(count_):
        raise failure(status)

_fit_option_info = declare("zekit_fit_option_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def fit_option_info(index_: int, name_: Pointer, description_: Pointer, values_: Pointer, default_value_: Pointer, /) -> None:
    if status := _fit_option_info(unsigned("index", index_, 64), name_, description_, values_, default_value_):
        raise failure(status)

_fit_run = declare("zekit_fit_run", _c.c_int32, _c.c_void_p)
def fit_run(fit_: Pointer, /) -> None:
    if status := _fit_run(fit_):
        raise failure(status)

_fit_cancel = declare("zekit_fit_cancel", _c.c_int32, _c.c_void_p)
def fit_cancel(fit_: Pointer, /) -> None:
    if status := _fit_cancel(fit_):
        raise failure(status)

_fit_free = declare("zekit_fit_free", _c.c_int32, _c.c_void_p)
def fit_free(fit_: Pointer, /) -> None:
    if status := _fit_free(fit_):
        raise failure(status)

_fit_shape = declare("zekit_fit_shape", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def fit_shape(fit_: Pointer, values_: Pointer, rows_: Pointer, sets_: Pointer, predictors_: Pointer, /) -> None:
    if status := _fit_shape(fit_, values_, rows_, sets_, predictors_):
        raise failure(status)

_fit_state = declare("zekit_fit_state", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def fit_state(fit_: Pointer, device_: Pointer, precision_: Pointer, seconds_: Pointer, /) -> None:
    if status := _fit_state(fit_, device_, precision_, seconds_):
        raise failure(status)

_fit_parameters = declare("zekit_fit_parameters", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_parameters(fit_: Pointer, parameters_: Pointer, length_: int, /) -> None:
    if status := _fit_parameters(fit_, parameters_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_errors = declare("zekit_fit_errors", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_errors(fit_: Pointer, errors_: Pointer, length_: int, /) -> None:
    if status := _fit_errors(fit_, errors_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_covariance = declare("zekit_fit_covariance", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_covariance(fit_: Pointer, covariance_: Pointer, length_: int, /) -> None:
    if status := _fit_covariance(fit_, covariance_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_flags = declare("zekit_fit_flags", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_flags(fit_: Pointer, flags_: Pointer, length_: int, /) -> None:
    if status := _fit_flags(fit_, flags_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_outcomes = declare("zekit_fit_outcomes", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_outcomes(fit_: Pointer, outcomes_: Pointer, length_: int, /) -> None:
    if status := _fit_outcomes(fit_, outcomes_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_iterations = declare("zekit_fit_iterations", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_iterations(fit_: Pointer, iterations_: Pointer, length_: int, /) -> None:
    if status := _fit_iterations(fit_, iterations_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_rss = declare("zekit_fit_rss", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_rss(fit_: Pointer, rss_: Pointer, length_: int, /) -> None:
    if status := _fit_rss(fit_, rss_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_residuals = declare("zekit_fit_residuals", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def fit_residuals(fit_: Pointer, residuals_: Pointer, length_: int, /) -> None:
    if status := _fit_residuals(fit_, residuals_, unsigned("length", length_, 64)):
        raise failure(status)

_fit_predictor = declare("zekit_fit_predictor", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def fit_predictor(fit_: Pointer, index_: int, name_: Pointer, /) -> None:
    if status := _fit_predictor(fit_, unsigned("index", index_, 64), name_):
        raise failure(status)

_fit_predict = declare("zekit_fit_predict", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def fit_predict(fit_: Pointer, set_: int, predictors_: Pointer, predictors_length_: int, values_: Pointer, rows_: int, /) -> None:
    if status := _fit_predict(fit_, unsigned("set", set_, 64), predictors_, unsigned("predictors_length", predictors_length_, 64), values_, unsigned("rows", rows_, 64)):
        raise failure(status)

_problem_declare_objectives = declare("zekit_problem_declare_objectives", _c.c_int32, _c.c_void_p, _c.c_size_t)
def problem_declare_objectives(problem_: Pointer, count_: int, /) -> None:
    if status := _problem_declare_objectives(problem_, unsigned("count", count_, 64)):
        raise failure(status)

_problem_set_maximize_objective = declare("zekit_problem_set_maximize_objective", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_int32)
def problem_set_maximize_objective(problem_: Pointer, index_: int, maximize_: int, /) -> None:
    if status := _problem_set_maximize_objective(problem_, unsigned("index", index_, 64), signed("maximize", maximize_, 32)):
        raise failure(status)

_problem_objective_count = declare("zekit_problem_objective_count", _c.c_int32, _c.c_void_p, _c.c_void_p)
def problem_objective_count(problem_: Pointer, count_: Pointer, /) -> None:
    if status := _problem_objective_count(problem_, count_):
        raise failure(status)

_builtin_count = declare("zekit_builtin_count", _c.c_int32, _c.c_void_p)
def builtin_count(count_: Pointer, /) -> None:
    if status := _builtin_count(count_):
        raise failure(status)

_builtin_info = declare("zekit_builtin_info", _c.c_int32, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def builtin_info(index_: int, name_: Pointer, description_: Pointer, /) -> None:
    if status := _builtin_info(unsigned("index", index_, 64), name_, description_):
        raise failure(status)

_problem_new_builtin = declare("zekit_problem_new_builtin", _c.c_int32, _c.c_char_p, _c.c_size_t, _c.c_size_t, _c.c_void_p)
def problem_new_builtin(name_: str | None, dimensions_: int, objectives_: int, problem_: Pointer, /) -> None:
    if status := _problem_new_builtin(text("name", name_), unsigned("dimensions", dimensions_, 64), unsigned("objectives", objectives_, 64), problem_):
        raise failure(status)

_optimizer_front = declare("zekit_optimizer_front", _c.c_int32, _c.c_void_p, _c.c_void_p)
def optimizer_front(optimizer_: Pointer, front_: Pointer, /) -> None:
    if status := _optimizer_front(optimizer_, front_):
        raise failure(status)

_front_info = declare("zekit_front_info", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def front_info(front_: Pointer, count_: Pointer, violation_: Pointer, /) -> None:
    if status := _front_info(front_, count_, violation_):
        raise failure(status)

_front_read = declare("zekit_front_read", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def front_read(front_: Pointer, x_: Pointer, x_length_: int, values_: Pointer, values_length_: int, /) -> None:
    if status := _front_read(front_, x_, unsigned("x_length", x_length_, 64), values_, unsigned("values_length", values_length_, 64)):
        raise failure(status)

_front_free = declare("zekit_front_free", _c.c_int32, _c.c_void_p)
def front_free(front_: Pointer, /) -> None:
    if status := _front_free(front_):
        raise failure(status)

_cancellation_new = declare("zekit_cancellation_new", _c.c_int32, _c.c_void_p)
def cancellation_new(cancellation_: Pointer, /) -> None:
    if status := _cancellation_new(cancellation_):
        raise failure(status)

_cancellation_request = declare("zekit_cancellation_request", _c.c_int32, _c.c_void_p)
def cancellation_request(cancellation_: Pointer, /) -> None:
    if status := _cancellation_request(cancellation_):
        raise failure(status)

_cancellation_free = declare("zekit_cancellation_free", _c.c_int32, _c.c_void_p)
def cancellation_free(cancellation_: Pointer, /) -> None:
    if status := _cancellation_free(cancellation_):
        raise failure(status)

_hypervolume = declare("zekit_hypervolume", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def hypervolume(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, reference_: Pointer, cancellation_: Pointer, volume_: Pointer, /) -> None:
    if status := _hypervolume(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), reference_, cancellation_, volume_):
        raise failure(status)

_hypervolume_buffers = declare("zekit_hypervolume_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def hypervolume_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, reference_: Pointer, cancellation_: Pointer, volume_: Pointer, /) -> None:
    if status := _hypervolume_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), reference_, cancellation_, volume_):
        raise failure(status)

_hypervolume_contributions = declare("zekit_hypervolume_contributions", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def hypervolume_contributions(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, reference_: Pointer, cancellation_: Pointer, contributions_: Pointer, /) -> None:
    if status := _hypervolume_contributions(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), reference_, cancellation_, contributions_):
        raise failure(status)

_hypervolume_contributions_buffers = declare("zekit_hypervolume_contributions_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def hypervolume_contributions_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, reference_: Pointer, cancellation_: Pointer, contributions_: Pointer, contributions_offset_: int, /) -> None:
    if status := _hypervolume_contributions_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), reference_, cancellation_, contributions_, unsigned("contributions_offset", contributions_offset_, 64)):
        raise failure(status)

_hypervolume_estimate = declare("zekit_hypervolume_estimate", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_uint64, _c.c_uint64, _c.c_void_p, _c.c_void_p)
def hypervolume_estimate(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, reference_: Pointer, samples_: int, seed_: int, estimate_: Pointer, standard_error_: Pointer, /) -> None:
    if status := _hypervolume_estimate(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), reference_, unsigned("samples", samples_, 64), unsigned("seed", seed_, 64), estimate_, standard_error_):
        raise failure(status)

_hypervolume_estimate_buffers = declare("zekit_hypervolume_estimate_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_uint64, _c.c_uint64, _c.c_void_p, _c.c_void_p)
def hypervolume_estimate_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, reference_: Pointer, samples_: int, seed_: int, estimate_: Pointer, standard_error_: Pointer, /) -> None:
    if status := _hypervolume_estimate_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), reference_, unsigned("samples", samples_, 64), unsigned("seed", seed_, 64), estimate_, standard_error_):
        raise failure(status)

_indicator = declare("zekit_indicator", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_char_p, _c.c_void_p)
def indicator(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, reference_set_: Pointer, reference_count_: int, indicator_: str | None, value_: Pointer, /) -> None:
    if status := _indicator(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), reference_set_, unsigned("reference_count", reference_count_, 64), text("indicator", indicator_), value_):
        raise failure(status)

_indicator_buffers = declare("zekit_indicator_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_char_p, _c.c_void_p)
def indicator_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, reference_set_: Pointer, reference_set_offset_: int, reference_count_: int, indicator_: str | None, value_: Pointer, /) -> None:
    if status := _indicator_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), reference_set_, unsigned("reference_set_offset", reference_set_offset_, 64), unsigned("reference_count", reference_count_, 64), text("indicator", indicator_), value_):
        raise failure(status)

_optimizer_run_until = declare("zekit_optimizer_run_until", _c.c_int32, _c.c_void_p, _c.c_uint64, _c.c_void_p)
def optimizer_run_until(optimizer_: Pointer, generation_: int, stop_: Pointer, /) -> None:
    if status := _optimizer_run_until(optimizer_, unsigned("generation", generation_, 64), stop_):
        raise failure(status)

_optimizer_send_migrants = declare("zekit_optimizer_send_migrants", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def optimizer_send_migrants(optimizer_: Pointer, capacity_: int, points_: Pointer, points_length_: int, count_: Pointer, /) -> None:
    if status := _optimizer_send_migrants(optimizer_, unsigned("capacity", capacity_, 64), points_, unsigned("points_length", points_length_, 64), count_):
        raise failure(status)

_optimizer_receive_migrants = declare("zekit_optimizer_receive_migrants", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def optimizer_receive_migrants(optimizer_: Pointer, points_: Pointer, points_length_: int, /) -> None:
    if status := _optimizer_receive_migrants(optimizer_, points_, unsigned("points_length", points_length_, 64)):
        raise failure(status)

_optimizer_migrations = declare("zekit_optimizer_migrations", _c.c_int32, _c.c_void_p, _c.c_void_p)
def optimizer_migrations(optimizer_: Pointer, count_: Pointer, /) -> None:
    if status := _optimizer_migrations(optimizer_, count_):
        raise failure(status)

_optimizer_merge_fronts = declare("zekit_optimizer_merge_fronts", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def optimizer_merge_fronts(optimizer_: Pointer, x_: Pointer, x_length_: int, values_: Pointer, values_length_: int, violations_: Pointer, count_: int, front_: Pointer, /) -> None:
    if status := _optimizer_merge_fronts(optimizer_, x_, unsigned("x_length", x_length_, 64), values_, unsigned("values_length", values_length_, 64), violations_, unsigned("count", count_, 64), front_):
        raise failure(status)

_kernel_compile = declare("zekit_kernel_compile", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_void_p)
def kernel_compile(device_: Pointer, parameters_: str | None, formula_: str | None, kernel_: Pointer, /) -> None:
    if status := _kernel_compile(device_, text("parameters", parameters_), text("formula", formula_), kernel_):
        raise failure(status)

_kernel_clone = declare("zekit_kernel_clone", _c.c_int32, _c.c_void_p, _c.c_void_p)
def kernel_clone(kernel_: Pointer, clone_: Pointer, /) -> None:
    if status := _kernel_clone(kernel_, clone_):
        raise failure(status)

_kernel_parameter_count = declare("zekit_kernel_parameter_count", _c.c_int32, _c.c_void_p, _c.c_void_p)
def kernel_parameter_count(kernel_: Pointer, count_: Pointer, /) -> None:
    if status := _kernel_parameter_count(kernel_, count_):
        raise failure(status)

_kernel_parameter_info = declare("zekit_kernel_parameter_info", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def kernel_parameter_info(kernel_: Pointer, index_: int, name_: Pointer, kind_: Pointer, bytes_: Pointer, /) -> None:
    if status := _kernel_parameter_info(kernel_, unsigned("index", index_, 64), name_, kind_, bytes_):
        raise failure(status)

_kernel_element_type = declare("zekit_kernel_element_type", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_size_t, _c.c_void_p)
def kernel_element_type(kernel_: Pointer, name_: str | None, index_: int, element_type_: Pointer, /) -> None:
    if status := _kernel_element_type(kernel_, text("name", name_), unsigned("index", index_, 64), element_type_):
        raise failure(status)

_kernel_set_buffer = declare("zekit_kernel_set_buffer", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def kernel_set_buffer(kernel_: Pointer, name_: str | None, buffer_: Pointer, offset_: int, /) -> None:
    if status := _kernel_set_buffer(kernel_, text("name", name_), buffer_, unsigned("offset", offset_, 64)):
        raise failure(status)

_kernel_set_buffer_at = declare("zekit_kernel_set_buffer_at", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def kernel_set_buffer_at(kernel_: Pointer, index_: int, buffer_: Pointer, offset_: int, /) -> None:
    if status := _kernel_set_buffer_at(kernel_, unsigned("index", index_, 64), buffer_, unsigned("offset", offset_, 64)):
        raise failure(status)

_kernel_set_integer = declare("zekit_kernel_set_integer", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_int64)
def kernel_set_integer(kernel_: Pointer, name_: str | None, value_: int, /) -> None:
    if status := _kernel_set_integer(kernel_, text("name", name_), signed("value", value_, 64)):
        raise failure(status)

_kernel_set_integer_at = declare("zekit_kernel_set_integer_at", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_int64)
def kernel_set_integer_at(kernel_: Pointer, index_: int, value_: int, /) -> None:
    if status := _kernel_set_integer_at(kernel_, unsigned("index", index_, 64), signed("value", value_, 64)):
        raise failure(status)

_kernel_set_float = declare("zekit_kernel_set_float", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_double)
def kernel_set_float(kernel_: Pointer, name_: str | None, value_: float, /) -> None:
    if status := _kernel_set_float(kernel_, text("name", name_), float(value_)):
        raise failure(status)

_kernel_set_float_at = declare("zekit_kernel_set_float_at", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_double)
def kernel_set_float_at(kernel_: Pointer, index_: int, value_: float, /) -> None:
    if status := _kernel_set_float_at(kernel_, unsigned("index", index_, 64), float(value_)):
        raise failure(status)

_kernel_set_bytes = declare("zekit_kernel_set_bytes", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def kernel_set_bytes(kernel_: Pointer, name_: str | None, value_: Pointer, bytes_: int, /) -> None:
    if status := _kernel_set_bytes(kernel_, text("name", name_), value_, unsigned("bytes", bytes_, 64)):
        raise failure(status)

_kernel_set_bytes_at = declare("zekit_kernel_set_bytes_at", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def kernel_set_bytes_at(kernel_: Pointer, index_: int, value_: Pointer, bytes_: int, /) -> None:
    if status := _kernel_set_bytes_at(kernel_, unsigned("index", index_, 64), value_, unsigned("bytes", bytes_, 64)):
        raise failure(status)

_kernel_set_local = declare("zekit_kernel_set_local", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_uint32)
def kernel_set_local(kernel_: Pointer, name_: str | None, bytes_: int, /) -> None:
    if status := _kernel_set_local(kernel_, text("name", name_), unsigned("bytes", bytes_, 32)):
        raise failure(status)

_kernel_set_local_at = declare("zekit_kernel_set_local_at", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_uint32)
def kernel_set_local_at(kernel_: Pointer, index_: int, bytes_: int, /) -> None:
    if status := _kernel_set_local_at(kernel_, unsigned("index", index_, 64), unsigned("bytes", bytes_, 32)):
        raise failure(status)

_kernel_set_items = declare("zekit_kernel_set_items", _c.c_int32, _c.c_void_p, _c.c_uint64, _c.c_uint64, _c.c_uint64)
def kernel_set_items(kernel_: Pointer, x_: int, y_: int, z_: int, /) -> None:
    if status := _kernel_set_items(kernel_, unsigned("x", x_, 64), unsigned("y", y_, 64), unsigned("z", z_, 64)):
        raise failure(status)

_kernel_set_group_size = declare("zekit_kernel_set_group_size", _c.c_int32, _c.c_void_p, _c.c_uint32, _c.c_uint32, _c.c_uint32)
def kernel_set_group_size(kernel_: Pointer, x_: int, y_: int, z_: int, /) -> None:
    if status := _kernel_set_group_size(kernel_, unsigned("x", x_, 32), unsigned("y", y_, 32), unsigned("z", z_, 32)):
        raise failure(status)

_kernel_group_limits = declare("zekit_kernel_group_limits", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def kernel_group_limits(kernel_: Pointer, most_: Pointer, x_: Pointer, y_: Pointer, z_: Pointer, /) -> None:
    if status := _kernel_group_limits(kernel_, most_, x_, y_, z_):
        raise failure(status)

_kernel_run = declare("zekit_kernel_run", _c.c_int32, _c.c_void_p)
def kernel_run(kernel_: Pointer, /) -> None:
    if status := _kernel_run(kernel_):
        raise failure(status)

_kernel_check = declare("zekit_kernel_check", _c.c_int32, _c.c_void_p)
def kernel_check(kernel_: Pointer, /) -> None:
    if status := _kernel_check(kernel_):
        raise failure(status)

_kernel_free = declare("zekit_kernel_free", _c.c_int32, _c.c_void_p)
def kernel_free(kernel_: Pointer, /) -> None:
    if status := _kernel_free(kernel_):
        raise failure(status)

_problem_add_kernel_objective = declare("zekit_problem_add_kernel_objective", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_char_p)
def problem_add_kernel_objective(problem_: Pointer, kernel_: Pointer, precision_: str | None, /) -> None:
    if status := _problem_add_kernel_objective(problem_, kernel_, text("precision", precision_)):
        raise failure(status)

_log_set_level = declare("zekit_log_set_level", _c.c_int32, _c.c_char_p)
def log_set_level(level_: str | None, /) -> None:
    if status := _log_set_level(text("level", level_)):
        raise failure(status)

_log_set_callback = declare("zekit_log_set_callback", _c.c_int32, _c.c_void_p, _c.c_void_p)
def log_set_callback(callback_: Pointer, user_data_: Pointer, /) -> None:
    if status := _log_set_callback(callback_, user_data_):
        raise failure(status)

_build_options_new = declare("zekit_build_options_new", _c.c_int32, _c.c_void_p)
def build_options_new(options_: Pointer, /) -> None:
    if status := _build_options_new(options_):
        raise failure(status)

_build_options_set_flags = declare("zekit_build_options_set_flags", _c.c_int32, _c.c_void_p, _c.c_char_p)
def build_options_set_flags(options_: Pointer, flags_: str | None, /) -> None:
    if status := _build_options_set_flags(options_, text("flags", flags_)):
        raise failure(status)

_build_options_set_constant = declare("zekit_build_options_set_constant", _c.c_int32, _c.c_void_p, _c.c_uint32, _c.c_void_p, _c.c_size_t)
def build_options_set_constant(options_: Pointer, id_: int, value_: Pointer, bytes_: int, /) -> None:
    if status := _build_options_set_constant(options_, unsigned("id", id_, 32), value_, unsigned("bytes", bytes_, 64)):
        raise failure(status)

_build_options_free = declare("zekit_build_options_free", _c.c_int32, _c.c_void_p)
def build_options_free(options_: Pointer, /) -> None:
    if status := _build_options_free(options_):
        raise failure(status)

_module_new = declare("zekit_module_new", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def module_new(device_: Pointer, format_: str | None, code_: Pointer, bytes_: int, options_: Pointer, module_: Pointer, /) -> None:
    if status := _module_new(device_, text("format", format_), code_, unsigned("bytes", bytes_, 64), options_, module_):
        raise failure(status)

_module_load = declare("zekit_module_load", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p)
def module_load(device_: Pointer, path_: str | None, options_: Pointer, module_: Pointer, /) -> None:
    if status := _module_load(device_, text("path", path_), options_, module_):
        raise failure(status)

_module_kernel_count = declare("zekit_module_kernel_count", _c.c_int32, _c.c_void_p, _c.c_void_p)
def module_kernel_count(module_: Pointer, count_: Pointer, /) -> None:
    if status := _module_kernel_count(module_, count_):
        raise failure(status)

_module_kernel_info = declare("zekit_module_kernel_info", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def module_kernel_info(module_: Pointer, index_: int, name_: Pointer, /) -> None:
    if status := _module_kernel_info(module_, unsigned("index", index_, 64), name_):
        raise failure(status)

_module_kernel = declare("zekit_module_kernel", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p)
def module_kernel(module_: Pointer, name_: str | None, kernel_: Pointer, /) -> None:
    if status := _module_kernel(module_, text("name", name_), kernel_):
        raise failure(status)

_module_native_binary = declare("zekit_module_native_binary", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def module_native_binary(module_: Pointer, code_: Pointer, bytes_: Pointer, /) -> None:
    if status := _module_native_binary(module_, code_, bytes_):
        raise failure(status)

_module_free = declare("zekit_module_free", _c.c_int32, _c.c_void_p)
def module_free(module_: Pointer, /) -> None:
    if status := _module_free(module_):
        raise failure(status)

_nbody_accelerations = declare("zekit_nbody_accelerations", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_double, _c.c_double, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def nbody_accelerations(workspace_: Pointer, element_type_: str | None, law_: str | None, constant_: float, softening_: float, positions_: Pointer, masses_: Pointer, count_: int, accelerations_: Pointer, /) -> None:
    if status := _nbody_accelerations(workspace_, text("element_type", element_type_), text("law", law_), float(constant_), float(softening_), positions_, masses_, unsigned("count", count_, 64), accelerations_):
        raise failure(status)

_nbody_accelerations_buffers = declare("zekit_nbody_accelerations_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_double, _c.c_double, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def nbody_accelerations_buffers(workspace_: Pointer, element_type_: str | None, law_: str | None, constant_: float, softening_: float, positions_: Pointer, positions_offset_: int, masses_: Pointer, masses_offset_: int, count_: int, accelerations_: Pointer, accelerations_offset_: int, /) -> None:
    if status := _nbody_accelerations_buffers(workspace_, text("element_type", element_type_), text("law", law_), float(constant_), float(softening_), positions_, unsigned("positions_offset", positions_offset_, 64), masses_, unsigned("masses_offset", masses_offset_, 64), unsigned("count", count_, 64), accelerations_, unsigned("accelerations_offset", accelerations_offset_, 64)):
        raise failure(status)

_nbody_energy = declare("zekit_nbody_energy", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_double, _c.c_double, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def nbody_energy(workspace_: Pointer, element_type_: str | None, law_: str | None, constant_: float, softening_: float, positions_: Pointer, velocities_: Pointer, masses_: Pointer, count_: int, energy_: Pointer, /) -> None:
    if status := _nbody_energy(workspace_, text("element_type", element_type_), text("law", law_), float(constant_), float(softening_), positions_, velocities_, masses_, unsigned("count", count_, 64), energy_):
        raise failure(status)

_nbody_energy_buffers = declare("zekit_nbody_energy_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_double, _c.c_double, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def nbody_energy_buffers(workspace_: Pointer, element_type_: str | None, law_: str | None, constant_: float, softening_: float, positions_: Pointer, positions_offset_: int, velocities_: Pointer, velocities_offset_: int, masses_: Pointer, masses_offset_: int, count_: int, energy_: Pointer, energy_offset_: int, /) -> None:
    if status := _nbody_energy_buffers(workspace_, text("element_type", element_type_), text("law", law_), float(constant_), float(softening_), positions_, unsigned("positions_offset", positions_offset_, 64), velocities_, unsigned("velocities_offset", velocities_offset_, 64), masses_, unsigned("masses_offset", masses_offset_, 64), unsigned("count", count_, 64), energy_, unsigned("energy_offset", energy_offset_, 64)):
        raise failure(status)

_nbody_leapfrog = declare("zekit_nbody_leapfrog", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_double, _c.c_double, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_double, _c.c_uint64)
def nbody_leapfrog(workspace_: Pointer, element_type_: str | None, law_: str | None, constant_: float, softening_: float, positions_: Pointer, velocities_: Pointer, masses_: Pointer, count_: int, step_: float, steps_: int, /) -> None:
    if status := _nbody_leapfrog(workspace_, text("element_type", element_type_), text("law", law_), float(constant_), float(softening_), positions_, velocities_, masses_, unsigned("count", count_, 64), float(step_), unsigned("steps", steps_, 64)):
        raise failure(status)

_nbody_leapfrog_buffers = declare("zekit_nbody_leapfrog_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_double, _c.c_double, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_double, _c.c_uint64)
def nbody_leapfrog_buffers(workspace_: Pointer, element_type_: str | None, law_: str | None, constant_: float, softening_: float, positions_: Pointer, positions_offset_: int, velocities_: Pointer, velocities_offset_: int, masses_: Pointer, masses_offset_: int, count_: int, step_: float, steps_: int, /) -> None:
    if status := _nbody_leapfrog_buffers(workspace_, text("element_type", element_type_), text("law", law_), float(constant_), float(softening_), positions_, unsigned("positions_offset", positions_offset_, 64), velocities_, unsigned("velocities_offset", velocities_offset_, 64), masses_, unsigned("masses_offset", masses_offset_, 64), unsigned("count", count_, 64), float(step_), unsigned("steps", steps_, 64)):
        raise failure(status)

_network_new = declare("zekit_network_new", _c.c_int32, _c.c_void_p, _c.c_void_p)
def network_new(device_: Pointer, network_: Pointer, /) -> None:
    if status := _network_new(device_, network_):
        raise failure(status)

_network_set_option = declare("zekit_network_set_option", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p)
def network_set_option(network_: Pointer, name_: str | None, value_: str | None, /) -> None:
    if status := _network_set_option(network_, text("name", name_), text("value", value_)):
        raise failure(status)

_network_run = declare("zekit_network_run", _c.c_int32, _c.c_void_p, _c.c_double)
def network_run(network_: Pointer, duration_: float, /) -> None:
    if status := _network_run(network_, float(duration_)):
        raise failure(status)

_network_step = declare("zekit_network_step", _c.c_int32, _c.c_void_p, _c.c_uint64)
def network_step(network_: Pointer, steps_: int, /) -> None:
    if status := _network_step(network_, unsigned("steps", steps_, 64)):
        raise failure(status)

_network_set_progress_callback = declare("zekit_network_set_progress_callback", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def network_set_progress_callback(network_: Pointer, callback_: Pointer, user_data_: Pointer, /) -> None:
    if status := _network_set_progress_callback(network_, callback_, user_data_):
        raise failure(status)

_network_cancel = declare("zekit_network_cancel", _c.c_int32, _c.c_void_p)
def network_cancel(network_: Pointer, /) -> None:
    if status := _network_cancel(network_):
        raise failure(status)

_network_state = declare("zekit_network_state", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def network_state(network_: Pointer, steps_: Pointer, time_: Pointer, device_: Pointer, precision_: Pointer, /) -> None:
    if status := _network_state(network_, steps_, time_, device_, precision_):
        raise failure(status)

_network_save = declare("zekit_network_save", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def network_save(network_: Pointer, checkpoint_: Pointer, data_: Pointer, bytes_: Pointer, /) -> None:
    if status := _network_save(network_, checkpoint_, data_, bytes_):
        raise failure(status)

_network_save_file = declare("zekit_network_save_file", _c.c_int32, _c.c_void_p, _c.c_char_p)
def network_save_file(network_: Pointer, path_: str | None, /) -> None:
    if status := _network_save_file(network_, text("path", path_)):
        raise failure(status)

_network_restore = declare("zekit_network_restore", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def network_restore(network_: Pointer, data_: Pointer, bytes_: int, /) -> None:
    if status := _network_restore(network_, data_, unsigned("bytes", bytes_, 64)):
        raise failure(status)

_network_restore_file = declare("zekit_network_restore_file", _c.c_int32, _c.c_void_p, _c.c_char_p)
def network_restore_file(network_: Pointer, path_: str | None, /) -> None:
    if status := _network_restore_file(network_, text("path", path_)):
        raise failure(status)

_network_free = declare("zekit_network_free", _c.c_int32, _c.c_void_p)
def network_free(network_: Pointer, /) -> None:
    if status := _network_free(network_):
        raise failure(status)

_network_add_neurons = declare("zekit_network_add_neurons", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_size_t, _c.c_char_p, _c.c_char_p, _c.c_char_p, _c.c_char_p, _c.c_char_p, _c.c_char_p)
def network_add_neurons(network_: Pointer, name_: str | None, size_: int, equations_: str | None, threshold_: str | None, reset_: str | None, refractory_: str | None, each_step_: str | None, method_: str | None, /) -> None:
    if status := _network_add_neurons(network_, text("name", name_), unsigned("size", size_, 64), text("equations", equations_), text("threshold", threshold_), text("reset", reset_), text("refractory", refractory_), text("each_step", each_step_), text("method", method_)):
        raise failure(status)

_network_add_poisson = declare("zekit_network_add_poisson", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_size_t, _c.c_double)
def network_add_poisson(network_: Pointer, name_: str | None, size_: int, hertz_: float, /) -> None:
    if status := _network_add_poisson(network_, text("name", name_), unsigned("size", size_, 64), float(hertz_)):
        raise failure(status)

_network_add_spike_list = declare("zekit_network_add_spike_list", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_size_t)
def network_add_spike_list(network_: Pointer, name_: str | None, size_: int, /) -> None:
    if status := _network_add_spike_list(network_, text("name", name_), unsigned("size", size_, 64)):
        raise failure(status)

_network_set_spikes = declare("zekit_network_set_spikes", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def network_set_spikes(network_: Pointer, name_: str | None, neurons_: Pointer, times_: Pointer, count_: int, /) -> None:
    if status := _network_set_spikes(network_, text("name", name_), neurons_, times_, unsigned("count", count_, 64)):
        raise failure(status)

_network_connect = declare("zekit_network_connect", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_char_p, _c.c_char_p, _c.c_double, _c.c_int32, _c.c_char_p, _c.c_char_p, _c.c_char_p)
def network_connect(network_: Pointer, name_: str | None, source_: str | None, target_: str | None, rule_: str | None, amount_: float, autapses_: int, equations_: str | None, on_pre_: str | None, on_post_: str | None, /) -> None:
    if status := _network_connect(network_, text("name", name_), text("source", source_), text("target", target_), text("rule", rule_), float(amount_), signed("autapses", autapses_, 32), text("equations", equations_), text("on_pre", on_pre_), text("on_post", on_post_)):
        raise failure(status)

_network_connect_list = declare("zekit_network_connect_list", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_char_p, _c.c_char_p, _c.c_char_p)
def network_connect_list(network_: Pointer, name_: str | None, source_: str | None, target_: str | None, sources_: Pointer, targets_: Pointer, count_: int, equations_: str | None, on_pre_: str | None, on_post_: str | None, /) -> None:
    if status := _network_connect_list(network_, text("name", name_), text("source", source_), text("target", target_), sources_, targets_, unsigned("count", count_, 64), text("equations", equations_), text("on_pre", on_pre_), text("on_post", on_post_)):
        raise failure(status)

_network_synapses = declare("zekit_network_synapses", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def network_synapses(network_: Pointer, name_: str | None, sources_: Pointer, targets_: Pointer, count_: int, /) -> None:
    if status := _network_synapses(network_, text("name", name_), sources_, targets_, unsigned("count", count_, 64)):
        raise failure(status)

_network_record = declare("zekit_network_record", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_uint64)
def network_record(network_: Pointer, path_: str | None, every_: int, /) -> None:
    if status := _network_record(network_, text("path", path_), unsigned("every", every_, 64)):
        raise failure(status)

_network_record_shape = declare("zekit_network_record_shape", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def network_record_shape(network_: Pointer, path_: str | None, count_: Pointer, rows_: Pointer, columns_: Pointer, /) -> None:
    if status := _network_record_shape(network_, text("path", path_), count_, rows_, columns_):
        raise failure(status)

_network_spikes = declare("zekit_network_spikes", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def network_spikes(network_: Pointer, path_: str | None, times_: Pointer, neurons_: Pointer, copies_: Pointer, count_: int, /) -> None:
    if status := _network_spikes(network_, text("path", path_), times_, neurons_, copies_, unsigned("count", count_, 64)):
        raise failure(status)

_network_samples = declare("zekit_network_samples", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def network_samples(network_: Pointer, path_: str | None, times_: Pointer, count_: int, values_: Pointer, length_: int, /) -> None:
    if status := _network_samples(network_, text("path", path_), times_, unsigned("count", count_, 64), values_, unsigned("length", length_, 64)):
        raise failure(status)

_network_clear_records = declare("zekit_network_clear_records", _c.c_int32, _c.c_void_p)
def network_clear_records(network_: Pointer, /) -> None:
    if status := _network_clear_records(network_):
        raise failure(status)

_network_shape = declare("zekit_network_shape", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p)
def network_shape(network_: Pointer, path_: str | None, copies_: Pointer, size_: Pointer, /) -> None:
    if status := _network_shape(network_, text("path", path_), copies_, size_):
        raise failure(status)

_network_set = declare("zekit_network_set", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t)
def network_set(network_: Pointer, path_: str | None, values_: Pointer, rows_: int, columns_: int, /) -> None:
    if status := _network_set(network_, text("path", path_), values_, unsigned("rows", rows_, 64), unsigned("columns", columns_, 64)):
        raise failure(status)

_network_set_text = declare("zekit_network_set_text", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p)
def network_set_text(network_: Pointer, path_: str | None, formula_: str | None, /) -> None:
    if status := _network_set_text(network_, text("path", path_), text("formula", formula_)):
        raise failure(status)

_network_set_series = declare("zekit_network_set_series", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_double)
def network_set_series(network_: Pointer, path_: str | None, values_: Pointer, rows_: int, columns_: int, interval_: float, /) -> None:
    if status := _network_set_series(network_, text("path", path_), values_, unsigned("rows", rows_, 64), unsigned("columns", columns_, 64), float(interval_)):
        raise failure(status)

_network_get = declare("zekit_network_get", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def network_get(network_: Pointer, path_: str | None, values_: Pointer, length_: int, /) -> None:
    if status := _network_get(network_, text("path", path_), values_, unsigned("length", length_, 64)):
        raise failure(status)

_problem_add_batch_objective = declare("zekit_problem_add_batch_objective", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def problem_add_batch_objective(problem_: Pointer, objective_: Pointer, user_data_: Pointer, /) -> None:
    if status := _problem_add_batch_objective(problem_, objective_, user_data_):
        raise failure(status)

_problem_add_batch_callback = declare("zekit_problem_add_batch_callback", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def problem_add_batch_callback(problem_: Pointer, callback_: Pointer, user_data_: Pointer, /) -> None:
    if status := _problem_add_batch_callback(problem_, callback_, user_data_):
        raise failure(status)

_problem_add_point_callback = declare("zekit_problem_add_point_callback", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def problem_add_point_callback(problem_: Pointer, threads_: int, callback_: Pointer, user_data_: Pointer, /) -> None:
    if status := _problem_add_point_callback(problem_, unsigned("threads", threads_, 64), callback_, user_data_):
        raise failure(status)

_problem_add_device_callback = declare("zekit_problem_add_device_callback", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p)
def problem_add_device_callback(problem_: Pointer, device_: Pointer, precision_: str | None, callback_: Pointer, user_data_: Pointer, /) -> None:
    if status := _problem_add_device_callback(problem_, device_, text("precision", precision_), callback_, user_data_):
        raise failure(status)

_optimizer_new = declare("zekit_optimizer_new", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_char_p, _c.c_void_p)
def optimizer_new(device_: Pointer, problem_: Pointer, algorithm_: str | None, optimizer_: Pointer, /) -> None:
    if status := _optimizer_new(device_, problem_, text("algorithm", algorithm_), optimizer_):
        raise failure(status)

_optimizer_set = declare("zekit_optimizer_set", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_double)
def optimizer_set(optimizer_: Pointer, name_: str | None, value_: float, /) -> None:
    if status := _optimizer_set(optimizer_, text("name", name_), float(value_)):
        raise failure(status)

_optimizer_set_text = declare("zekit_optimizer_set_text", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p)
def optimizer_set_text(optimizer_: Pointer, name_: str | None, value_: str | None, /) -> None:
    if status := _optimizer_set_text(optimizer_, text("name", name_), text("value", value_)):
        raise failure(status)

_optimizer_set_problem = declare("zekit_optimizer_set_problem", _c.c_int32, _c.c_void_p, _c.c_void_p)
def optimizer_set_problem(optimizer_: Pointer, problem_: Pointer, /) -> None:
    if status := _optimizer_set_problem(optimizer_, problem_):
        raise failure(status)

_optimizer_set_progress_callback = declare("zekit_optimizer_set_progress_callback", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def optimizer_set_progress_callback(optimizer_: Pointer, callback_: Pointer, user_data_: Pointer, /) -> None:
    if status := _optimizer_set_progress_callback(optimizer_, callback_, user_data_):
        raise failure(status)

_optimizer_run = declare("zekit_optimizer_run", _c.c_int32, _c.c_void_p)
def optimizer_run(optimizer_: Pointer, /) -> None:
    if status := _optimizer_run(optimizer_):
        raise failure(status)

_optimizer_step = declare("zekit_optimizer_step", _c.c_int32, _c.c_void_p, _c.c_void_p)
def optimizer_step(optimizer_: Pointer, stop_: Pointer, /) -> None:
    if status := _optimizer_step(optimizer_, stop_):
        raise failure(status)

_optimizer_cancel = declare("zekit_optimizer_cancel", _c.c_int32, _c.c_void_p)
def optimizer_cancel(optimizer_: Pointer, /) -> None:
    if status := _optimizer_cancel(optimizer_):
        raise failure(status)

_optimizer_reset = declare("zekit_optimizer_reset", _c.c_int32, _c.c_void_p)
def optimizer_reset(optimizer_: Pointer, /) -> None:
    if status := _optimizer_reset(optimizer_):
        raise failure(status)

_optimizer_best = declare("zekit_optimizer_best", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def optimizer_best(optimizer_: Pointer, x_: Pointer, length_: int, value_: Pointer, /) -> None:
    if status := _optimizer_best(optimizer_, x_, unsigned("length", length_, 64), value_):
        raise failure(status)

_optimizer_solution = declare("zekit_optimizer_solution", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def optimizer_solution(optimizer_: Pointer, x_: Pointer, length_: int, constraints_: Pointer, constraints_length_: int, value_: Pointer, violation_: Pointer, /) -> None:
    if status := _optimizer_solution(optimizer_, x_, unsigned("length", length_, 64), constraints_, unsigned("constraints_length", constraints_length_, 64), value_, violation_):
        raise failure(status)

_optimizer_history_count = declare("zekit_optimizer_history_count", _c.c_int32, _c.c_void_p, _c.c_void_p)
def optimizer_history_count(optimizer_: Pointer, count_: Pointer, /) -> None:
    if status := _optimizer_history_count(optimizer_, count_):
        raise failure(status)

_optimizer_history = declare("zekit_optimizer_history", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def optimizer_history(optimizer_: Pointer, evaluations_: Pointer, values_: Pointer, capacity_: int, count_: Pointer, /) -> None:
    if status := _optimizer_history(optimizer_, evaluations_, values_, unsigned("capacity", capacity_, 64), count_):
        raise failure(status)

_optimizer_progress = declare("zekit_optimizer_progress", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def optimizer_progress(optimizer_: Pointer, generations_: Pointer, evaluations_: Pointer, seconds_: Pointer, fraction_: Pointer, best_: Pointer, /) -> None:
    if status := _optimizer_progress(optimizer_, generations_, evaluations_, seconds_, fraction_, best_):
        raise failure(status)

_optimizer_state = declare("zekit_optimizer_state", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def optimizer_state(optimizer_: Pointer, stop_: Pointer, device_: Pointer, precision_: Pointer, /) -> None:
    if status := _optimizer_state(optimizer_, stop_, device_, precision_):
        raise failure(status)

_optimizer_precision_note = declare("zekit_optimizer_precision_note", _c.c_int32, _c.c_void_p, _c.c_void_p)
def optimizer_precision_note(optimizer_: Pointer, note_: Pointer, /) -> None:
    if status := _optimizer_precision_note(optimizer_, note_):
        raise failure(status)

_optimizer_free = declare("zekit_optimizer_free", _c.c_int32, _c.c_void_p)
def optimizer_free(optimizer_: Pointer, /) -> None:
    if status := _optimizer_free(optimizer_):
        raise failure(status)

_pareto_ranks = declare("zekit_pareto_ranks", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def pareto_ranks(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, ranks_: Pointer, /) -> None:
    if status := _pareto_ranks(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), ranks_):
        raise failure(status)

_pareto_ranks_buffers = declare("zekit_pareto_ranks_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def pareto_ranks_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, ranks_: Pointer, ranks_offset_: int, /) -> None:
    if status := _pareto_ranks_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), ranks_, unsigned("ranks_offset", ranks_offset_, 64)):
        raise failure(status)

_non_dominated = declare("zekit_non_dominated", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_char_p, _c.c_void_p)
def non_dominated(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, duplicates_: str | None, flags_: Pointer, /) -> None:
    if status := _non_dominated(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), text("duplicates", duplicates_), flags_):
        raise failure(status)

_non_dominated_buffers = declare("zekit_non_dominated_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def non_dominated_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, duplicates_: str | None, flags_: Pointer, flags_offset_: int, /) -> None:
    if status := _non_dominated_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), text("duplicates", duplicates_), flags_, unsigned("flags_offset", flags_offset_, 64)):
        raise failure(status)

_dominance_counts = declare("zekit_dominance_counts", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def dominance_counts(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, counts_: Pointer, /) -> None:
    if status := _dominance_counts(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), counts_):
        raise failure(status)

_dominance_counts_buffers = declare("zekit_dominance_counts_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def dominance_counts_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, counts_: Pointer, counts_offset_: int, /) -> None:
    if status := _dominance_counts_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), counts_, unsigned("counts_offset", counts_offset_, 64)):
        raise failure(status)

_crowding = declare("zekit_crowding", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def crowding(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, count_: int, ranks_: Pointer, distances_: Pointer, /) -> None:
    if status := _crowding(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("count", count_, 64), ranks_, distances_):
        raise failure(status)

_crowding_buffers = declare("zekit_crowding_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def crowding_buffers(workspace_: Pointer, element_type_: str | None, senses_: str | None, objectives_: int, points_: Pointer, points_offset_: int, count_: int, ranks_: Pointer, ranks_offset_: int, distances_: Pointer, distances_offset_: int, /) -> None:
    if status := _crowding_buffers(workspace_, text("element_type", element_type_), text("senses", senses_), unsigned("objectives", objectives_, 64), points_, unsigned("points_offset", points_offset_, 64), unsigned("count", count_, 64), ranks_, unsigned("ranks_offset", ranks_offset_, 64), distances_, unsigned("distances_offset", distances_offset_, 64)):
        raise failure(status)

_reduce = declare("zekit_reduce", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def reduce(workspace_: Pointer, operation_: str | None, element_type_: str | None, values_: Pointer, count_: int, result_: Pointer, /) -> None:
    if status := _reduce(workspace_, text("operation", operation_), text("element_type", element_type_), values_, unsigned("count", count_, 64), result_):
        raise failure(status)

_reduce_buffers = declare("zekit_reduce_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def reduce_buffers(workspace_: Pointer, operation_: str | None, element_type_: str | None, values_: Pointer, values_offset_: int, count_: int, result_: Pointer, result_offset_: int, /) -> None:
    if status := _reduce_buffers(workspace_, text("operation", operation_), text("element_type", element_type_), values_, unsigned("values_offset", values_offset_, 64), unsigned("count", count_, 64), result_, unsigned("result_offset", result_offset_, 64)):
        raise failure(status)

_scan = declare("zekit_scan", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def scan(workspace_: Pointer, prefix_: str | None, element_type_: str | None, values_: Pointer, count_: int, sums_: Pointer, /) -> None:
    if status := _scan(workspace_, text("prefix", prefix_), text("element_type", element_type_), values_, unsigned("count", count_, 64), sums_):
        raise failure(status)

_scan_buffers = declare("zekit_scan_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def scan_buffers(workspace_: Pointer, prefix_: str | None, element_type_: str | None, values_: Pointer, values_offset_: int, count_: int, sums_: Pointer, sums_offset_: int, /) -> None:
    if status := _scan_buffers(workspace_, text("prefix", prefix_), text("element_type", element_type_), values_, unsigned("values_offset", values_offset_, 64), unsigned("count", count_, 64), sums_, unsigned("sums_offset", sums_offset_, 64)):
        raise failure(status)

_compact = declare("zekit_compact", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def compact(workspace_: Pointer, element_type_: str | None, values_: Pointer, flag_type_: str | None, flags_: Pointer, count_: int, kept_: Pointer, kept_count_: Pointer, /) -> None:
    if status := _compact(workspace_, text("element_type", element_type_), values_, text("flag_type", flag_type_), flags_, unsigned("count", count_, 64), kept_, kept_count_):
        raise failure(status)

_compact_buffers = declare("zekit_compact_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def compact_buffers(workspace_: Pointer, element_type_: str | None, values_: Pointer, values_offset_: int, flag_type_: str | None, flags_: Pointer, flags_offset_: int, count_: int, kept_: Pointer, kept_offset_: int, kept_count_: Pointer, kept_count_offset_: int, /) -> None:
    if status := _compact_buffers(workspace_, text("element_type", element_type_), values_, unsigned("values_offset", values_offset_, 64), text("flag_type", flag_type_), flags_, unsigned("flags_offset", flags_offset_, 64), unsigned("count", count_, 64), kept_, unsigned("kept_offset", kept_offset_, 64), kept_count_, unsigned("kept_count_offset", kept_count_offset_, 64)):
        raise failure(status)

_compact_indices = declare("zekit_compact_indices", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def compact_indices(workspace_: Pointer, flag_type_: str | None, flags_: Pointer, count_: int, indices_: Pointer, kept_count_: Pointer, /) -> None:
    if status := _compact_indices(workspace_, text("flag_type", flag_type_), flags_, unsigned("count", count_, 64), indices_, kept_count_):
        raise failure(status)

_compact_indices_buffers = declare("zekit_compact_indices_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def compact_indices_buffers(workspace_: Pointer, flag_type_: str | None, flags_: Pointer, flags_offset_: int, count_: int, indices_: Pointer, indices_offset_: int, kept_count_: Pointer, kept_count_offset_: int, /) -> None:
    if status := _compact_indices_buffers(workspace_, text("flag_type", flag_type_), flags_, unsigned("flags_offset", flags_offset_, 64), unsigned("count", count_, 64), indices_, unsigned("indices_offset", indices_offset_, 64), kept_count_, unsigned("kept_count_offset", kept_count_offset_, 64)):
        raise failure(status)

_histogram = declare("zekit_histogram", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_double, _c.c_double, _c.c_void_p, _c.c_size_t)
def histogram(workspace_: Pointer, element_type_: str | None, values_: Pointer, count_: int, low_: float, high_: float, counts_: Pointer, bin_count_: int, /) -> None:
    if status := _histogram(workspace_, text("element_type", element_type_), values_, unsigned("count", count_, 64), float(low_), float(high_), counts_, unsigned("bin_count", bin_count_, 64)):
        raise failure(status)

_histogram_buffers = declare("zekit_histogram_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_double, _c.c_double, _c.c_void_p, _c.c_size_t, _c.c_size_t)
def histogram_buffers(workspace_: Pointer, element_type_: str | None, values_: Pointer, values_offset_: int, count_: int, low_: float, high_: float, counts_: Pointer, counts_offset_: int, bin_count_: int, /) -> None:
    if status := _histogram_buffers(workspace_, text("element_type", element_type_), values_, unsigned("values_offset", values_offset_, 64), unsigned("count", count_, 64), float(low_), float(high_), counts_, unsigned("counts_offset", counts_offset_, 64), unsigned("bin_count", bin_count_, 64)):
        raise failure(status)

_problem_new = declare("zekit_problem_new", _c.c_int32, _c.c_void_p)
def problem_new(problem_: Pointer, /) -> None:
    if status := _problem_new(problem_):
        raise failure(status)

_problem_add_variable = declare("zekit_problem_add_variable", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_size_t, _c.c_double, _c.c_double)
def problem_add_variable(problem_: Pointer, name_: str | None, length_: int, lower_: float, upper_: float, /) -> None:
    if status := _problem_add_variable(problem_, text("name", name_), unsigned("length", length_, 64), float(lower_), float(upper_)):
        raise failure(status)

_problem_set_bounds = declare("zekit_problem_set_bounds", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def problem_set_bounds(problem_: Pointer, name_: str | None, lower_: Pointer, upper_: Pointer, length_: int, /) -> None:
    if status := _problem_set_bounds(problem_, text("name", name_), lower_, upper_, unsigned("length", length_, 64)):
        raise failure(status)

_problem_set_integer = declare("zekit_problem_set_integer", _c.c_int32, _c.c_void_p, _c.c_char_p)
def problem_set_integer(problem_: Pointer, name_: str | None, /) -> None:
    if status := _problem_set_integer(problem_, text("name", name_)):
        raise failure(status)

_problem_set_log_scale = declare("zekit_problem_set_log_scale", _c.c_int32, _c.c_void_p, _c.c_char_p)
def problem_set_log_scale(problem_: Pointer, name_: str | None, /) -> None:
    if status := _problem_set_log_scale(problem_, text("name", name_)):
        raise failure(status)

_problem_add_data = declare("zekit_problem_add_data", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def problem_add_data(problem_: Pointer, name_: str | None, values_: Pointer, length_: int, /) -> None:
    if status := _problem_add_data(problem_, text("name", name_), values_, unsigned("length", length_, 64)):
        raise failure(status)

_problem_set_data = declare("zekit_problem_set_data", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def problem_set_data(problem_: Pointer, name_: str | None, values_: Pointer, length_: int, /) -> None:
    if status := _problem_set_data(problem_, text("name", name_), values_, unsigned("length", length_, 64)):
        raise failure(status)

_problem_add_objective = declare("zekit_problem_add_objective", _c.c_int32, _c.c_void_p, _c.c_char_p)
def problem_add_objective(problem_: Pointer, formula_: str | None, /) -> None:
    if status := _problem_add_objective(problem_, text("formula", formula_)):
        raise failure(status)

_problem_set_maximize = declare("zekit_problem_set_maximize", _c.c_int32, _c.c_void_p, _c.c_int32)
def problem_set_maximize(problem_: Pointer, maximize_: int, /) -> None:
    if status := _problem_set_maximize(problem_, signed("maximize", maximize_, 32)):
        raise failure(status)

_problem_add_constraint = declare("zekit_problem_add_constraint", _c.c_int32, _c.c_void_p, _c.c_char_p)
def problem_add_constraint(problem_: Pointer, formula_: str | None, /) -> None:
    if status := _problem_add_constraint(problem_, text("formula", formula_)):
        raise failure(status)

_problem_declare_constraints = declare("zekit_problem_declare_constraints", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_size_t)
def problem_declare_constraints(problem_: Pointer, inequalities_: int, equalities_: int, /) -> None:
    if status := _problem_declare_constraints(problem_, unsigned("inequalities", inequalities_, 64), unsigned("equalities", equalities_, 64)):
        raise failure(status)

_problem_set_tolerance = declare("zekit_problem_set_tolerance", _c.c_int32, _c.c_void_p, _c.c_double)
def problem_set_tolerance(problem_: Pointer, tolerance_: float, /) -> None:
    if status := _problem_set_tolerance(problem_, float(tolerance_)):
        raise failure(status)

_problem_set_starts = declare("zekit_problem_set_starts", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def problem_set_starts(problem_: Pointer, points_: Pointer, length_: int, /) -> None:
    if status := _problem_set_starts(problem_, points_, unsigned("length", length_, 64)):
        raise failure(status)

_problem_dimensions = declare("zekit_problem_dimensions", _c.c_int32, _c.c_void_p, _c.c_void_p)
def problem_dimensions(problem_: Pointer, dimensions_: Pointer, /) -> None:
    if status := _problem_dimensions(problem_, dimensions_):
        raise failure(status)

_problem_variable_count = declare("zekit_problem_variable_count", _c.c_int32, _c.c_void_p, _c.c_void_p)
def problem_variable_count(problem_: Pointer, count_: Pointer, /) -> None:
    if status := _problem_variable_count(problem_, count_):
        raise failure(status)

_problem_variable_info = declare("zekit_problem_variable_info", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def problem_variable_info(problem_: Pointer, index_: int, name_: Pointer, length_: Pointer, /) -> None:
    if status := _problem_variable_info(problem_, unsigned("index", index_, 64), name_, length_):
        raise failure(status)

_problem_variable_scale = declare("zekit_problem_variable_scale", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p)
def problem_variable_scale(problem_: Pointer, index_: int, is_integer_: Pointer, is_logarithmic_: Pointer, /) -> None:
    if status := _problem_variable_scale(problem_, unsigned("index", index_, 64), is_integer_, is_logarithmic_):
        raise failure(status)

_problem_variable_bounds = declare("zekit_problem_variable_bounds", _c.c_int32, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_void_p, _c.c_size_t)
def problem_variable_bounds(problem_: Pointer, index_: int, lower_: Pointer, upper_: Pointer, length_: int, /) -> None:
    if status := _problem_variable_bounds(problem_, unsigned("index", index_, 64), lower_, upper_, unsigned("length", length_, 64)):
        raise failure(status)

_problem_constraint_count = declare("zekit_problem_constraint_count", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def problem_constraint_count(problem_: Pointer, inequalities_: Pointer, equalities_: Pointer, declared_: Pointer, /) -> None:
    if status := _problem_constraint_count(problem_, inequalities_, equalities_, declared_):
        raise failure(status)

_problem_evaluate = declare("zekit_problem_evaluate", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def problem_evaluate(problem_: Pointer, device_: Pointer, precision_: str | None, points_: Pointer, points_length_: int, values_: Pointer, count_: int, /) -> None:
    if status := _problem_evaluate(problem_, device_, text("precision", precision_), points_, unsigned("points_length", points_length_, 64), values_, unsigned("count", count_, 64)):
        raise failure(status)

_problem_evaluate_all = declare("zekit_problem_evaluate_all", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def problem_evaluate_all(problem_: Pointer, device_: Pointer, precision_: str | None, points_: Pointer, points_length_: int, values_: Pointer, count_: int, constraints_: Pointer, constraints_length_: int, /) -> None:
    if status := _problem_evaluate_all(problem_, device_, text("precision", precision_), points_, unsigned("points_length", points_length_, 64), values_, unsigned("count", count_, 64), constraints_, unsigned("constraints_length", constraints_length_, 64)):
        raise failure(status)

_problem_free = declare("zekit_problem_free", _c.c_int32, _c.c_void_p)
def problem_free(problem_: Pointer, /) -> None:
    if status := _problem_free(problem_):
        raise failure(status)

_queue_new = declare("zekit_queue_new", _c.c_int32, _c.c_void_p, _c.c_void_p)
def queue_new(device_: Pointer, queue_: Pointer, /) -> None:
    if status := _queue_new(device_, queue_):
        raise failure(status)

_queue_wrap = declare("zekit_queue_wrap", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def queue_wrap(device_: Pointer, native_: Pointer, queue_: Pointer, /) -> None:
    if status := _queue_wrap(device_, native_, queue_):
        raise failure(status)

_queue_native = declare("zekit_queue_native", _c.c_int32, _c.c_void_p, _c.c_void_p)
def queue_native(queue_: Pointer, native_: Pointer, /) -> None:
    if status := _queue_native(queue_, native_):
        raise failure(status)

_queue_launch = declare("zekit_queue_launch", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def queue_launch(queue_: Pointer, kernel_: Pointer, event_: Pointer, /) -> None:
    if status := _queue_launch(queue_, kernel_, event_):
        raise failure(status)

_queue_write = declare("zekit_queue_write", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def queue_write(queue_: Pointer, buffer_: Pointer, offset_: int, data_: Pointer, bytes_: int, event_: Pointer, /) -> None:
    if status := _queue_write(queue_, buffer_, unsigned("offset", offset_, 64), data_, unsigned("bytes", bytes_, 64), event_):
        raise failure(status)

_queue_read = declare("zekit_queue_read", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def queue_read(queue_: Pointer, buffer_: Pointer, offset_: int, data_: Pointer, bytes_: int, event_: Pointer, /) -> None:
    if status := _queue_read(queue_, buffer_, unsigned("offset", offset_, 64), data_, unsigned("bytes", bytes_, 64), event_):
        raise failure(status)

_queue_fill = declare("zekit_queue_fill", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_void_p)
def queue_fill(queue_: Pointer, buffer_: Pointer, offset_: int, bytes_: int, pattern_: Pointer, pattern_bytes_: int, event_: Pointer, /) -> None:
    if status := _queue_fill(queue_, buffer_, unsigned("offset", offset_, 64), unsigned("bytes", bytes_, 64), pattern_, unsigned("pattern_bytes", pattern_bytes_, 64), event_):
        raise failure(status)

_queue_copy = declare("zekit_queue_copy", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p)
def queue_copy(queue_: Pointer, source_: Pointer, source_offset_: int, target_: Pointer, target_offset_: int, bytes_: int, event_: Pointer, /) -> None:
    if status := _queue_copy(queue_, source_, unsigned("source_offset", source_offset_, 64), target_, unsigned("target_offset", target_offset_, 64), unsigned("bytes", bytes_, 64), event_):
        raise failure(status)

_queue_replay = declare("zekit_queue_replay", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_void_p)
def queue_replay(queue_: Pointer, recording_: Pointer, event_: Pointer, /) -> None:
    if status := _queue_replay(queue_, recording_, event_):
        raise failure(status)

_queue_mark = declare("zekit_queue_mark", _c.c_int32, _c.c_void_p, _c.c_void_p)
def queue_mark(queue_: Pointer, event_: Pointer, /) -> None:
    if status := _queue_mark(queue_, event_):
        raise failure(status)

_queue_wait_for = declare("zekit_queue_wait_for", _c.c_int32, _c.c_void_p, _c.c_void_p)
def queue_wait_for(queue_: Pointer, event_: Pointer, /) -> None:
    if status := _queue_wait_for(queue_, event_):
        raise failure(status)

_queue_finish = declare("zekit_queue_finish", _c.c_int32, _c.c_void_p, _c.c_double)
def queue_finish(queue_: Pointer, seconds_: float, /) -> None:
    if status := _queue_finish(queue_, float(seconds_)):
        raise failure(status)

_queue_free = declare("zekit_queue_free", _c.c_int32, _c.c_void_p)
def queue_free(queue_: Pointer, /) -> None:
    if status := _queue_free(queue_):
        raise failure(status)

_event_wait = declare("zekit_event_wait", _c.c_int32, _c.c_void_p, _c.c_double)
def event_wait(event_: Pointer, seconds_: float, /) -> None:
    if status := _event_wait(event_, float(seconds_)):
        raise failure(status)

_event_seconds = declare("zekit_event_seconds", _c.c_int32, _c.c_void_p, _c.c_void_p)
def event_seconds(event_: Pointer, seconds_: Pointer, /) -> None:
    if status := _event_seconds(event_, seconds_):
        raise failure(status)

_event_free = declare("zekit_event_free", _c.c_int32, _c.c_void_p)
def event_free(event_: Pointer, /) -> None:
    if status := _event_free(event_):
        raise failure(status)

_random_uniform = declare("zekit_random_uniform", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_double, _c.c_double, _c.c_uint64, _c.c_uint64)
def random_uniform(workspace_: Pointer, element_type_: str | None, values_: Pointer, count_: int, low_: float, high_: float, seed_: int, position_: int, /) -> None:
    if status := _random_uniform(workspace_, text("element_type", element_type_), values_, unsigned("count", count_, 64), float(low_), float(high_), unsigned("seed", seed_, 64), unsigned("position", position_, 64)):
        raise failure(status)

_random_uniform_buffers = declare("zekit_random_uniform_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_double, _c.c_double, _c.c_uint64, _c.c_uint64)
def random_uniform_buffers(workspace_: Pointer, element_type_: str | None, values_: Pointer, values_offset_: int, count_: int, low_: float, high_: float, seed_: int, position_: int, /) -> None:
    if status := _random_uniform_buffers(workspace_, text("element_type", element_type_), values_, unsigned("values_offset", values_offset_, 64), unsigned("count", count_, 64), float(low_), float(high_), unsigned("seed", seed_, 64), unsigned("position", position_, 64)):
        raise failure(status)

_random_normal = declare("zekit_random_normal", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_double, _c.c_double, _c.c_uint64, _c.c_uint64)
def random_normal(workspace_: Pointer, element_type_: str | None, values_: Pointer, count_: int, mean_: float, deviation_: float, seed_: int, position_: int, /) -> None:
    if status := _random_normal(workspace_, text("element_type", element_type_), values_, unsigned("count", count_, 64), float(mean_), float(deviation_), unsigned("seed", seed_, 64), unsigned("position", position_, 64)):
        raise failure(status)

_random_normal_buffers = declare("zekit_random_normal_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_double, _c.c_double, _c.c_uint64, _c.c_uint64)
def random_normal_buffers(workspace_: Pointer, element_type_: str | None, values_: Pointer, values_offset_: int, count_: int, mean_: float, deviation_: float, seed_: int, position_: int, /) -> None:
    if status := _random_normal_buffers(workspace_, text("element_type", element_type_), values_, unsigned("values_offset", values_offset_, 64), unsigned("count", count_, 64), float(mean_), float(deviation_), unsigned("seed", seed_, 64), unsigned("position", position_, 64)):
        raise failure(status)

_random_integers = declare("zekit_random_integers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_uint64, _c.c_uint64)
def random_integers(workspace_: Pointer, element_type_: str | None, values_: Pointer, count_: int, range_: Pointer, seed_: int, position_: int, /) -> None:
    if status := _random_integers(workspace_, text("element_type", element_type_), values_, unsigned("count", count_, 64), range_, unsigned("seed", seed_, 64), unsigned("position", position_, 64)):
        raise failure(status)

_random_integers_buffers = declare("zekit_random_integers_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_uint64, _c.c_uint64)
def random_integers_buffers(workspace_: Pointer, element_type_: str | None, values_: Pointer, values_offset_: int, count_: int, range_: Pointer, seed_: int, position_: int, /) -> None:
    if status := _random_integers_buffers(workspace_, text("element_type", element_type_), values_, unsigned("values_offset", values_offset_, 64), unsigned("count", count_, 64), range_, unsigned("seed", seed_, 64), unsigned("position", position_, 64)):
        raise failure(status)

_recording_new = declare("zekit_recording_new", _c.c_int32, _c.c_void_p, _c.c_void_p)
def recording_new(device_: Pointer, recording_: Pointer, /) -> None:
    if status := _recording_new(device_, recording_):
        raise failure(status)

_recording_launch = declare("zekit_recording_launch", _c.c_int32, _c.c_void_p, _c.c_void_p)
def recording_launch(recording_: Pointer, kernel_: Pointer, /) -> None:
    if status := _recording_launch(recording_, kernel_):
        raise failure(status)

_recording_fill = declare("zekit_recording_fill", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_void_p, _c.c_size_t)
def recording_fill(recording_: Pointer, buffer_: Pointer, offset_: int, bytes_: int, pattern_: Pointer, pattern_bytes_: int, /) -> None:
    if status := _recording_fill(recording_, buffer_, unsigned("offset", offset_, 64), unsigned("bytes", bytes_, 64), pattern_, unsigned("pattern_bytes", pattern_bytes_, 64)):
        raise failure(status)

_recording_copy = declare("zekit_recording_copy", _c.c_int32, _c.c_void_p, _c.c_void_p, _c.c_size_t, _c.c_void_p, _c.c_size_t, _c.c_size_t)
def recording_copy(recording_: Pointer, source_: Pointer, source_offset_: int, target_: Pointer, target_offset_: int, bytes_: int, /) -> None:
    if status := _recording_copy(recording_, source_, unsigned("source_offset", source_offset_, 64), target_, unsigned("target_offset", target_offset_, 64), unsigned("bytes", bytes_, 64)):
        raise failure(status)

_recording_free = declare("zekit_recording_free", _c.c_int32, _c.c_void_p)
def recording_free(recording_: Pointer, /) -> None:
    if status := _recording_free(recording_):
        raise failure(status)

_sort = declare("zekit_sort", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_char_p)
def sort(workspace_: Pointer, element_type_: str | None, keys_: Pointer, count_: int, order_: str | None, /) -> None:
    if status := _sort(workspace_, text("element_type", element_type_), keys_, unsigned("count", count_, 64), text("order", order_)):
        raise failure(status)

_sort_buffers = declare("zekit_sort_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_char_p)
def sort_buffers(workspace_: Pointer, element_type_: str | None, keys_: Pointer, keys_offset_: int, count_: int, order_: str | None, /) -> None:
    if status := _sort_buffers(workspace_, text("element_type", element_type_), keys_, unsigned("keys_offset", keys_offset_, 64), unsigned("count", count_, 64), text("order", order_)):
        raise failure(status)

_sort_pairs = declare("zekit_sort_pairs", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_char_p)
def sort_pairs(workspace_: Pointer, element_type_: str | None, keys_: Pointer, value_type_: str | None, values_: Pointer, count_: int, order_: str | None, /) -> None:
    if status := _sort_pairs(workspace_, text("element_type", element_type_), keys_, text("value_type", value_type_), values_, unsigned("count", count_, 64), text("order", order_)):
        raise failure(status)

_sort_pairs_buffers = declare("zekit_sort_pairs_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_char_p)
def sort_pairs_buffers(workspace_: Pointer, element_type_: str | None, keys_: Pointer, keys_offset_: int, value_type_: str | None, values_: Pointer, values_offset_: int, count_: int, order_: str | None, /) -> None:
    if status := _sort_pairs_buffers(workspace_, text("element_type", element_type_), keys_, unsigned("keys_offset", keys_offset_, 64), text("value_type", value_type_), values_, unsigned("values_offset", values_offset_, 64), unsigned("count", count_, 64), text("order", order_)):
        raise failure(status)

_argsort = declare("zekit_argsort", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_char_p, _c.c_char_p, _c.c_void_p)
def argsort(workspace_: Pointer, element_type_: str | None, keys_: Pointer, count_: int, order_: str | None, index_type_: str | None, indices_: Pointer, /) -> None:
    if status := _argsort(workspace_, text("element_type", element_type_), keys_, unsigned("count", count_, 64), text("order", order_), text("index_type", index_type_), indices_):
        raise failure(status)

_argsort_buffers = declare("zekit_argsort_buffers", _c.c_int32, _c.c_void_p, _c.c_char_p, _c.c_void_p, _c.c_size_t, _c.c_size_t, _c.c_char_p, _c.c_char_p, _c.c_void_p, _c.c_size_t)
def argsort_buffers(workspace_: Pointer, element_type_: str | None, keys_: Pointer, keys_offset_: int, count_: int, order_: str | None, index_type_: str | None, indices_: Pointer, indices_offset_: int, /) -> None:
    if status := _argsort_buffers(workspace_, text("element_type", element_type_), keys_, unsigned("keys_offset", keys_offset_, 64), unsigned("count", count_, 64), text("order", order_), text("index_type", index_type_), indices_, unsigned("indices_offset", indices_offset_, 64)):
        raise failure(status)

_last_error = declare("zekit_last_error", _c.c_char_p)
def last_error() -> str:
    return str(_last_error(), "utf-8", "replace")

_workspace_new = declare("zekit_workspace_new", _c.c_int32, _c.c_void_p, _c.c_void_p)
def workspace_new(device_: Pointer, workspace_: Pointer, /) -> None:
    if status := _workspace_new(device_, workspace_):
        raise failure(status)

_workspace_set_queue = declare("zekit_workspace_set_queue", _c.c_int32, _c.c_void_p, _c.c_void_p)
def workspace_set_queue(workspace_: Pointer, queue_: Pointer, /) -> None:
    if status := _workspace_set_queue(workspace_, queue_):
        raise failure(status)

_workspace_set_recording = declare("zekit_workspace_set_recording", _c.c_int32, _c.c_void_p, _c.c_void_p)
def workspace_set_recording(workspace_: Pointer, recording_: Pointer, /) -> None:
    if status := _workspace_set_recording(workspace_, recording_):
        raise failure(status)

_workspace_scratch_bytes = declare("zekit_workspace_scratch_bytes", _c.c_int32, _c.c_void_p, _c.c_void_p)
def workspace_scratch_bytes(workspace_: Pointer, bytes_: Pointer, /) -> None:
    if status := _workspace_scratch_bytes(workspace_, bytes_):
        raise failure(status)

_workspace_release = declare("zekit_workspace_release", _c.c_int32, _c.c_void_p)
def workspace_release(workspace_: Pointer, /) -> None:
    if status := _workspace_release(workspace_):
        raise failure(status)

_workspace_free = declare("zekit_workspace_free", _c.c_int32, _c.c_void_p)
def workspace_free(workspace_: Pointer, /) -> None:
    if status := _workspace_free(workspace_):
        raise failure(status)

<abi-corpus version='2.1'>
  <elf-function-symbols>
    <elf-symbol name='zekit_algorithm_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_algorithm_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_argsort' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_argsort_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_copy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_fill' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_map' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_native' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_buffer_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_build_options_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_build_options_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_build_options_set_constant' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_build_options_set_flags' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_builtin_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_builtin_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_cancellation_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_cancellation_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_cancellation_request' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_catalog_argument_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_catalog_argument_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_catalog_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_catalog_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_catalog_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_catalog_load_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_catalog_spirv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_checkpoint_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_best' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_cancel' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_from_matrix' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_from_points' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_option_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_option_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_progress' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_reset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_set_progress_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_set_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_state' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_colony_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_compact' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_compact_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_compact_indices' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_compact_indices_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_condensed_distances' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_condensed_distances_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_crowding' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_crowding_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_is_reproducible' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_native' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_number' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_open_cpu' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_open_default' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_open_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_takes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_device_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_distance_matrix' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_distance_matrix_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_distances_between' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_distances_between_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_dominance_counts' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_dominance_counts_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_event_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_event_seconds' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_event_wait' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_add_parameter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_cancel' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_covariance' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_errors' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_flags' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_iterations' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_option_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_option_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_outcomes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_parameters' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_predict' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_predictor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_residuals' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_rss' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_set_bounds' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_set_data' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_set_start' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_set_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_set_weights' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_state' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_front_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_front_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_front_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_gpu_available' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_histogram' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_histogram_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_hypervolume' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_hypervolume_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_hypervolume_contributions' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_hypervolume_contributions_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_hypervolume_estimate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_hypervolume_estimate_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_indicator' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_indicator_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_clone' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_compile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_element_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_group_limits' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_origin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_parameter_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_parameter_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_buffer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_buffer_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_bytes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_bytes_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_float' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_float_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_group_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_integer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_integer_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_items' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_local' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_kernel_set_local_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_last_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_log_set_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_log_set_level' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_missing_backend_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_missing_backend_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_module_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_module_kernel' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_module_kernel_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_module_kernel_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_module_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_module_native_binary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_module_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nbody_accelerations' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nbody_accelerations_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nbody_energy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nbody_energy_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nbody_leapfrog' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nbody_leapfrog_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nearest' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nearest_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nearest_within' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_nearest_within_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_add_neurons' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_add_poisson' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_add_spike_list' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_cancel' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_clear_records' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_connect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_connect_list' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_record' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_record_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_restore' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_restore_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_samples' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_save_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_set_option' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_set_progress_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_set_series' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_set_spikes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_set_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_spikes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_state' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_network_synapses' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_non_dominated' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_non_dominated_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_ask' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_best' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_cancel' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_front' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_history' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_history_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_merge_fronts' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_migrations' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_precision_note' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_progress' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_receive_migrants' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_reset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_restore' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_restore_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_run_until' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_save_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_send_migrants' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_set_problem' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_set_progress_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_set_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_solution' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_state' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_optimizer_tell' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_option_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_option_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_pareto_ranks' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_pareto_ranks_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_batch_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_batch_objective' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_constraint' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_data' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_device_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_kernel_objective' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_objective' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_point_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_add_variable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_constraint_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_declare_constraints' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_declare_objectives' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_dimensions' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_evaluate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_evaluate_all' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_new_builtin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_objective_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_bounds' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_data' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_integer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_log_scale' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_maximize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_maximize_objective' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_starts' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_set_tolerance' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_variable_bounds' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_variable_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_variable_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_problem_variable_scale' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_copy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_fill' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_finish' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_launch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_mark' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_native' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_replay' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_wait_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_wrap' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_queue_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_random_integers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_random_integers_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_random_normal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_random_normal_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_random_uniform' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_random_uniform_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_recording_copy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_recording_fill' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_recording_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_recording_launch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_recording_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_reduce' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_reduce_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_route_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_route_info' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_scan' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_scan_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_sort' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_sort_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_sort_pairs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_sort_pairs_buffers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_view_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_workspace_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_workspace_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_workspace_release' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_workspace_scratch_bytes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_workspace_set_queue' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_workspace_set_recording' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <elf-variable-symbols>
    <elf-symbol name='zekit_fit_flag_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_fit_outcome_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='zekit_status_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='zekit.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='zekit_fit_flag' id='9e16e836'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='ZEKIT_FIT_DETERMINED' value='0'/>
      <enumerator name='ZEKIT_FIT_UNDETERMINED' value='1'/>
      <enumerator name='ZEKIT_FIT_AT_LOWER' value='2'/>
      <enumerator name='ZEKIT_FIT_AT_UPPER' value='3'/>
      <enumerator name='ZEKIT_FIT_FIXED' value='4'/>
    </enum-decl>
    <enum-decl name='zekit_fit_outcome' id='093ee178'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='ZEKIT_FIT_CONVERGED' value='0'/>
      <enumerator name='ZEKIT_FIT_FLAGGED' value='1'/>
      <enumerator name='ZEKIT_FIT_UNFINISHED' value='2'/>
      <enumerator name='ZEKIT_FIT_FAILED' value='3'/>
    </enum-decl>
    <enum-decl name='zekit_status' id='947456be'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='ZEKIT_OK' value='0'/>
      <enumerator name='ZEKIT_INVALID_ARGUMENT' value='1'/>
      <enumerator name='ZEKIT_INVALID_HANDLE' value='2'/>
      <enumerator name='ZEKIT_INVALID_FORMULA' value='3'/>
      <enumerator name='ZEKIT_NO_DEVICE' value='4'/>
      <enumerator name='ZEKIT_UNSUPPORTED' value='5'/>
      <enumerator name='ZEKIT_OUT_OF_MEMORY' value='6'/>
      <enumerator name='ZEKIT_DEVICE_LOST' value='7'/>
      <enumerator name='ZEKIT_DRIVER_FAILED' value='8'/>
      <enumerator name='ZEKIT_BUSY' value='9'/>
      <enumerator name='ZEKIT_NO_VALID_POINT' value='10'/>
      <enumerator name='ZEKIT_CANCELLED' value='11'/>
      <enumerator name='ZEKIT_INTERNAL_ERROR' value='12'/>
      <enumerator name='ZEKIT_BUILD_FAILED' value='13'/>
      <enumerator name='ZEKIT_TIMED_OUT' value='14'/>
      <enumerator name='ZEKIT_INVALID_CHECKPOINT' value='15'/>
      <enumerator name='ZEKIT_FILE_FAILED' value='16'/>
      <enumerator name='ZEKIT_INFEASIBLE' value='17'/>
      <enumerator name='ZEKIT_OBJECTIVE_FAILED' value='18'/>
      <enumerator name='ZEKIT_NOT_CONVERGED' value='19'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='zekit_batch_callback' type-id='9202b34d' id='1e98c6ce'/>
    <typedef-decl name='zekit_batch_objective' type-id='6df1f4b2' id='673839b0'/>
    <typedef-decl name='zekit_buffer' type-id='a344d797' id='c2c26072'/>
    <typedef-decl name='zekit_build_options' type-id='53f2c01e' id='e15907b5'/>
    <typedef-decl name='zekit_cancellation' type-id='9f732612' id='ec13ac8b'/>
    <typedef-decl name='zekit_checkpoint' type-id='eaa87f2b' id='732491d6'/>
    <typedef-decl name='zekit_colony' type-id='78faa9eb' id='f5712d76'/>
    <typedef-decl name='zekit_colony_callback' type-id='f66c8c2d' id='b5866634'/>
    <typedef-decl name='zekit_device' type-id='d1caa44f' id='c74d38d2'/>
    <typedef-decl name='zekit_device_callback' type-id='66b5ae0b' id='55d0f890'/>
    <typedef-decl name='zekit_event' type-id='7c99af1b' id='d8e5c9a0'/>
    <typedef-decl name='zekit_fit' type-id='3fe690f0' id='59ef8647'/>
    <typedef-decl name='zekit_fit_flag' type-id='3ff5601b' id='ccc35f0a'/>
    <typedef-decl name='zekit_fit_outcome' type-id='3ff5601b' id='4b44158c'/>
    <typedef-decl name='zekit_front' type-id='3db2191c' id='626b592f'/>
    <typedef-decl name='zekit_kernel' type-id='35a687a4' id='9102340d'/>
    <typedef-decl name='zekit_log_callback' type-id='42ba92a3' id='640220f8'/>
    <typedef-decl name='zekit_module' type-id='e7bf7199' id='333b79d0'/>
    <typedef-decl name='zekit_network' type-id='71bbfc01' id='5b8174fe'/>
    <typedef-decl name='zekit_network_callback' type-id='2784b8d0' id='5b6c4c0c'/>
    <typedef-decl name='zekit_optimizer' type-id='db2be698' id='2245589f'/>
    <typedef-decl name='zekit_point_callback' type-id='8341d1b3' id='2403859c'/>
    <typedef-decl name='zekit_problem' type-id='70ea8f00' id='a3631ccf'/>
    <typedef-decl name='zekit_progress_callback' type-id='b2389776' id='5861be57'/>
    <typedef-decl name='zekit_queue' type-id='0a5693ac' id='9d1c7597'/>
    <typedef-decl name='zekit_recording' type-id='9f449f88' id='9c59c2b3'/>
    <typedef-decl name='zekit_status' type-id='3ff5601b' id='4f604b1a'/>
    <typedef-decl name='zekit_view' type-id='86aacfdc' id='737cf019'/>
    <typedef-decl name='zekit_workspace' type-id='e13dc6e2' id='6d44e785'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
    <pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
    <qualified-type-def type-id='c2c26072' const='yes' id='82bf8662'/>
    <pointer-type-def type-id='82bf8662' size-in-bits='64' id='1b806358'/>
    <qualified-type-def type-id='e15907b5' const='yes' id='4e4100e5'/>
    <pointer-type-def type-id='4e4100e5' size-in-bits='64' id='ff5445dd'/>
    <qualified-type-def type-id='ec13ac8b' const='yes' id='ac93521b'/>
    <pointer-type-def type-id='ac93521b' size-in-bits='64' id='dcea6323'/>
    <qualified-type-def type-id='f5712d76' const='yes' id='a926d0c6'/>
    <pointer-type-def type-id='a926d0c6' size-in-bits='64' id='341ae384'/>
    <qualified-type-def type-id='c74d38d2' const='yes' id='b66002e2'/>
    <pointer-type-def type-id='b66002e2' size-in-bits='64' id='e12460d8'/>
    <qualified-type-def type-id='d8e5c9a0' const='yes' id='191ba7f0'/>
    <pointer-type-def type-id='191ba7f0' size-in-bits='64' id='60893c2e'/>
    <qualified-type-def type-id='59ef8647' const='yes' id='c42036b7'/>
    <pointer-type-def type-id='c42036b7' size-in-bits='64' id='5bb5f927'/>
    <qualified-type-def type-id='626b592f' const='yes' id='67b666bf'/>
    <pointer-type-def type-id='67b666bf' size-in-bits='64' id='d9237c8f'/>
    <qualified-type-def type-id='9102340d' const='yes' id='099369dd'/>
    <pointer-type-def type-id='099369dd' size-in-bits='64' id='0a0fcfd5'/>
    <qualified-type-def type-id='333b79d0' const='yes' id='63c6ef60'/>
    <pointer-type-def type-id='63c6ef60' size-in-bits='64' id='5c2ab17e'/>
    <qualified-type-def type-id='5b8174fe' const='yes' id='4e66742e'/>
    <pointer-type-def type-id='4e66742e' size-in-bits='64' id='6f48a24c'/>
    <qualified-type-def type-id='2245589f' const='yes' id='66850fef'/>
    <pointer-type-def type-id='66850fef' size-in-bits='64' id='2877d31f'/>
    <qualified-type-def type-id='a3631ccf' const='yes' id='e789261f'/>
    <pointer-type-def type-id='e789261f' size-in-bits='64' id='b1e7256f'/>
    <qualified-type-def type-id='9d1c7597' const='yes' id='1a818cc7'/>
    <pointer-type-def type-id='1a818cc7' size-in-bits='64' id='a6f0d917'/>
    <qualified-type-def type-id='6d44e785' const='yes' id='5827f8d5'/>
    <pointer-type-def type-id='5827f8d5' size-in-bits='64' id='c5ecf96d'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='a1fd56c7' size-in-bits='64' id='8341d1b3'/>
    <pointer-type-def type-id='58c32488' size-in-bits='64' id='6df1f4b2'/>
    <pointer-type-def type-id='6c5cb6d9' size-in-bits='64' id='9202b34d'/>
    <pointer-type-def type-id='00354d11' size-in-bits='64' id='f66c8c2d'/>
    <pointer-type-def type-id='870150e6' size-in-bits='64' id='2784b8d0'/>
    <pointer-type-def type-id='0cc8e27c' size-in-bits='64' id='b2389776'/>
    <pointer-type-def type-id='55843927' size-in-bits='64' id='66b5ae0b'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='a0aaea97' size-in-bits='64' id='42ba92a3'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <pointer-type-def type-id='c2c26072' size-in-bits='64' id='4441fa5f'/>
    <pointer-type-def type-id='4441fa5f' size-in-bits='64' id='e8dd462f'/>
    <pointer-type-def type-id='e15907b5' size-in-bits='64' id='a7ff5874'/>
    <pointer-type-def type-id='a7ff5874' size-in-bits='64' id='d4f81bfa'/>
    <pointer-type-def type-id='ec13ac8b' size-in-bits='64' id='919c9c00'/>
    <pointer-type-def type-id='919c9c00' size-in-bits='64' id='6389d61e'/>
    <pointer-type-def type-id='732491d6' size-in-bits='64' id='9678e65b'/>
    <pointer-type-def type-id='9678e65b' size-in-bits='64' id='5152c3e3'/>
    <pointer-type-def type-id='f5712d76' size-in-bits='64' id='8518f63b'/>
    <pointer-type-def type-id='8518f63b' size-in-bits='64' id='974b5cc3'/>
    <pointer-type-def type-id='c74d38d2' size-in-bits='64' id='4cf21b07'/>
    <pointer-type-def type-id='4cf21b07' size-in-bits='64' id='4e20c7d7'/>
    <pointer-type-def type-id='d8e5c9a0' size-in-bits='64' id='f3f2723b'/>
    <pointer-type-def type-id='f3f2723b' size-in-bits='64' id='17a990c3'/>
    <pointer-type-def type-id='59ef8647' size-in-bits='64' id='5c2d1d26'/>
    <pointer-type-def type-id='5c2d1d26' size-in-bits='64' id='2704b9e4'/>
    <pointer-type-def type-id='ccc35f0a' size-in-bits='64' id='811fc177'/>
    <pointer-type-def type-id='4b44158c' size-in-bits='64' id='c906b6eb'/>
    <pointer-type-def type-id='626b592f' size-in-bits='64' id='b91ca50a'/>
    <pointer-type-def type-id='b91ca50a' size-in-bits='64' id='8817f160'/>
    <pointer-type-def type-id='9102340d' size-in-bits='64' id='af5211b2'/>
    <pointer-type-def type-id='af5211b2' size-in-bits='64' id='9631b248'/>
    <pointer-type-def type-id='333b79d0' size-in-bits='64' id='4b284b51'/>
    <pointer-type-def type-id='4b284b51' size-in-bits='64' id='cb6ed2a1'/>
    <pointer-type-def type-id='5b8174fe' size-in-bits='64' id='c9557089'/>
    <pointer-type-def type-id='c9557089' size-in-bits='64' id='94805099'/>
    <pointer-type-def type-id='2245589f' size-in-bits='64' id='18c9770e'/>
    <pointer-type-def type-id='18c9770e' size-in-bits='64' id='29268dac'/>
    <pointer-type-def type-id='a3631ccf' size-in-bits='64' id='6a47a916'/>
    <pointer-type-def type-id='6a47a916' size-in-bits='64' id='8acf6974'/>
    <pointer-type-def type-id='9d1c7597' size-in-bits='64' id='dcc7397a'/>
    <pointer-type-def type-id='dcc7397a' size-in-bits='64' id='dd9f38f0'/>
    <pointer-type-def type-id='9c59c2b3' size-in-bits='64' id='fd64a6fe'/>
    <pointer-type-def type-id='fd64a6fe' size-in-bits='64' id='b9729fbc'/>
    <pointer-type-def type-id='737cf019' size-in-bits='64' id='cbff696a'/>
    <pointer-type-def type-id='cbff696a' size-in-bits='64' id='6312afc0'/>
    <pointer-type-def type-id='6d44e785' size-in-bits='64' id='853c2fc0'/>
    <pointer-type-def type-id='853c2fc0' size-in-bits='64' id='a7bf6d5e'/>
    <class-decl name='zekit_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='a344d797'/>
    <class-decl name='zekit_build_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='53f2c01e'/>
    <class-decl name='zekit_cancellation' is-struct='yes' visibility='default' is-declaration-only='yes' id='9f732612'/>
    <class-decl name='zekit_checkpoint' is-struct='yes' visibility='default' is-declaration-only='yes' id='eaa87f2b'/>
    <class-decl name='zekit_colony' is-struct='yes' visibility='default' is-declaration-only='yes' id='78faa9eb'/>
    <class-decl name='zekit_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='d1caa44f'/>
    <class-decl name='zekit_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='7c99af1b'/>
    <class-decl name='zekit_fit' is-struct='yes' visibility='default' is-declaration-only='yes' id='3fe690f0'/>
    <class-decl name='zekit_front' is-struct='yes' visibility='default' is-declaration-only='yes' id='3db2191c'/>
    <class-decl name='zekit_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='35a687a4'/>
    <class-decl name='zekit_module' is-struct='yes' visibility='default' is-declaration-only='yes' id='e7bf7199'/>
    <class-decl name='zekit_network' is-struct='yes' visibility='default' is-declaration-only='yes' id='71bbfc01'/>
    <class-decl name='zekit_optimizer' is-struct='yes' visibility='default' is-declaration-only='yes' id='db2be698'/>
    <class-decl name='zekit_problem' is-struct='yes' visibility='default' is-declaration-only='yes' id='70ea8f00'/>
    <class-decl name='zekit_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='0a5693ac'/>
    <class-decl name='zekit_recording' is-struct='yes' visibility='default' is-declaration-only='yes' id='9f449f88'/>
    <class-decl name='zekit_view' is-struct='yes' visibility='default' is-declaration-only='yes' id='86aacfdc'/>
    <class-decl name='zekit_workspace' is-struct='yes' visibility='default' is-declaration-only='yes' id='e13dc6e2'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='zekit_status_values' type-id='947456be' mangled-name='zekit_status_values' visibility='default' elf-symbol-id='zekit_status_values'/>
    <var-decl name='zekit_fit_flag_values' type-id='9e16e836' mangled-name='zekit_fit_flag_values' visibility='default' elf-symbol-id='zekit_fit_flag_values'/>
    <var-decl name='zekit_fit_outcome_values' type-id='093ee178' mangled-name='zekit_fit_outcome_values' visibility='default' elf-symbol-id='zekit_fit_outcome_values'/>
    <function-decl name='zekit_version' mangled-name='zekit_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_version'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='zekit_algorithm_count' mangled-name='zekit_algorithm_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_algorithm_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_algorithm_info' mangled-name='zekit_algorithm_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_algorithm_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_option_count' mangled-name='zekit_option_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_option_count'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_option_info' mangled-name='zekit_option_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_option_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_ask' mangled-name='zekit_optimizer_ask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_ask'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_tell' mangled-name='zekit_optimizer_tell' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_tell'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='713a56f5'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_new' mangled-name='zekit_buffer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e8dd462f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_wrap' mangled-name='zekit_buffer_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_wrap'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e8dd462f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_size' mangled-name='zekit_buffer_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_size'>
      <parameter type-id='1b806358'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_native' mangled-name='zekit_buffer_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_native'>
      <parameter type-id='1b806358'/>
      <parameter type-id='63e171df'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_write' mangled-name='zekit_buffer_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_write'>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_read' mangled-name='zekit_buffer_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_read'>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_fill' mangled-name='zekit_buffer_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_fill'>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_copy' mangled-name='zekit_buffer_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_copy'>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_map' mangled-name='zekit_buffer_map' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_map'>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='6312afc0'/>
      <parameter type-id='63e171df'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_view_free' mangled-name='zekit_view_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_view_free'>
      <parameter type-id='cbff696a'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_buffer_free' mangled-name='zekit_buffer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_buffer_free'>
      <parameter type-id='4441fa5f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_catalog_count' mangled-name='zekit_catalog_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_catalog_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_catalog_info' mangled-name='zekit_catalog_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_catalog_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_catalog_argument_count' mangled-name='zekit_catalog_argument_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_catalog_argument_count'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_catalog_argument_info' mangled-name='zekit_catalog_argument_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_catalog_argument_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_catalog_spirv' mangled-name='zekit_catalog_spirv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_catalog_spirv'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_catalog_load' mangled-name='zekit_catalog_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_catalog_load'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9631b248'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_catalog_load_file' mangled-name='zekit_catalog_load_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_catalog_load_file'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9631b248'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_origin' mangled-name='zekit_kernel_origin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_origin'>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_save' mangled-name='zekit_optimizer_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_save'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='5152c3e3'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_save_file' mangled-name='zekit_optimizer_save_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_save_file'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_restore' mangled-name='zekit_optimizer_restore' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_restore'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_restore_file' mangled-name='zekit_optimizer_restore_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_restore_file'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_checkpoint_free' mangled-name='zekit_checkpoint_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_checkpoint_free'>
      <parameter type-id='9678e65b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_from_points' mangled-name='zekit_colony_from_points' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_from_points'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='974b5cc3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_from_matrix' mangled-name='zekit_colony_from_matrix' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_from_matrix'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='974b5cc3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_set' mangled-name='zekit_colony_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_set'>
      <parameter type-id='8518f63b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_set_text' mangled-name='zekit_colony_set_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_set_text'>
      <parameter type-id='8518f63b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_option_count' mangled-name='zekit_colony_option_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_option_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_option_info' mangled-name='zekit_colony_option_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_option_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_set_progress_callback' mangled-name='zekit_colony_set_progress_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_set_progress_callback'>
      <parameter type-id='8518f63b'/>
      <parameter type-id='b5866634'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_run' mangled-name='zekit_colony_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_run'>
      <parameter type-id='8518f63b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_step' mangled-name='zekit_colony_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_step'>
      <parameter type-id='8518f63b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_cancel' mangled-name='zekit_colony_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_cancel'>
      <parameter type-id='8518f63b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_reset' mangled-name='zekit_colony_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_reset'>
      <parameter type-id='8518f63b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_best' mangled-name='zekit_colony_best' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_best'>
      <parameter type-id='341ae384'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_progress' mangled-name='zekit_colony_progress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_progress'>
      <parameter type-id='341ae384'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_state' mangled-name='zekit_colony_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_state'>
      <parameter type-id='341ae384'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_colony_free' mangled-name='zekit_colony_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_colony_free'>
      <parameter type-id='8518f63b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_gpu_available' mangled-name='zekit_gpu_available' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_gpu_available'>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='zekit_device_count' mangled-name='zekit_device_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_info' mangled-name='zekit_device_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_route_count' mangled-name='zekit_route_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_route_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_route_info' mangled-name='zekit_route_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_route_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_missing_backend_count' mangled-name='zekit_missing_backend_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_missing_backend_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_missing_backend_info' mangled-name='zekit_missing_backend_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_missing_backend_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_open' mangled-name='zekit_device_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_open'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4e20c7d7'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_open_default' mangled-name='zekit_device_open_default' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_open_default'>
      <parameter type-id='4e20c7d7'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_open_for' mangled-name='zekit_device_open_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_open_for'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='4e20c7d7'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_wrap' mangled-name='zekit_device_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_wrap'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4e20c7d7'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_native' mangled-name='zekit_device_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_native'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='63e171df'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_takes' mangled-name='zekit_device_takes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_takes'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4aafb922'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_is_reproducible' mangled-name='zekit_device_is_reproducible' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_is_reproducible'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='4aafb922'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_open_cpu' mangled-name='zekit_device_open_cpu' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_open_cpu'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4e20c7d7'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_text' mangled-name='zekit_device_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_text'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_number' mangled-name='zekit_device_number' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_number'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_device_free' mangled-name='zekit_device_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_device_free'>
      <parameter type-id='4cf21b07'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_distance_matrix' mangled-name='zekit_distance_matrix' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_distance_matrix'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_distance_matrix_buffers' mangled-name='zekit_distance_matrix_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_distance_matrix_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_condensed_distances' mangled-name='zekit_condensed_distances' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_condensed_distances'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_condensed_distances_buffers' mangled-name='zekit_condensed_distances_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_condensed_distances_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_distances_between' mangled-name='zekit_distances_between' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_distances_between'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_distances_between_buffers' mangled-name='zekit_distances_between_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_distances_between_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nearest' mangled-name='zekit_nearest' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nearest'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nearest_buffers' mangled-name='zekit_nearest_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nearest_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nearest_within' mangled-name='zekit_nearest_within' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nearest_within'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nearest_within_buffers' mangled-name='zekit_nearest_within_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nearest_within_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_new' mangled-name='zekit_fit_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='2704b9e4'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_add_parameter' mangled-name='zekit_fit_add_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_add_parameter'>
      <parameter type-id='5c2d1d26'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_set_bounds' mangled-name='zekit_fit_set_bounds' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_set_bounds'>
      <parameter type-id='5c2d1d26'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_set_start' mangled-name='zekit_fit_set_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_set_start'>
      <parameter type-id='5c2d1d26'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_set_data' mangled-name='zekit_fit_set_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_set_data'>
      <parameter type-id='5c2d1d26'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_set_weights' mangled-name='zekit_fit_set_weights' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_set_weights'>
      <parameter type-id='5c2d1d26'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_set' mangled-name='zekit_fit_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_set'>
      <parameter type-id='5c2d1d26'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_set_text' mangled-name='zekit_fit_set_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_set_text'>
      <parameter type-id='5c2d1d26'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_option_count' mangled-name='zekit_fit_option_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_option_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_option_info' mangled-name='zekit_fit_option_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_option_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_run' mangled-name='zekit_fit_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_run'>
      <parameter type-id='5c2d1d26'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_cancel' mangled-name='zekit_fit_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_cancel'>
      <parameter type-id='5c2d1d26'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_free' mangled-name='zekit_fit_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_free'>
      <parameter type-id='5c2d1d26'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_shape' mangled-name='zekit_fit_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_shape'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_state' mangled-name='zekit_fit_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_state'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_parameters' mangled-name='zekit_fit_parameters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_parameters'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_errors' mangled-name='zekit_fit_errors' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_errors'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_covariance' mangled-name='zekit_fit_covariance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_covariance'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_flags' mangled-name='zekit_fit_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_flags'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='811fc177'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_outcomes' mangled-name='zekit_fit_outcomes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_outcomes'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='c906b6eb'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_iterations' mangled-name='zekit_fit_iterations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_iterations'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_rss' mangled-name='zekit_fit_rss' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_rss'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_residuals' mangled-name='zekit_fit_residuals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_residuals'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_predictor' mangled-name='zekit_fit_predictor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_predictor'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_fit_predict' mangled-name='zekit_fit_predict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_fit_predict'>
      <parameter type-id='5bb5f927'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_declare_objectives' mangled-name='zekit_problem_declare_objectives' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_declare_objectives'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_maximize_objective' mangled-name='zekit_problem_set_maximize_objective' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_maximize_objective'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_objective_count' mangled-name='zekit_problem_objective_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_objective_count'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_builtin_count' mangled-name='zekit_builtin_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_builtin_count'>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_builtin_info' mangled-name='zekit_builtin_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_builtin_info'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_new_builtin' mangled-name='zekit_problem_new_builtin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_new_builtin'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8acf6974'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_front' mangled-name='zekit_optimizer_front' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_front'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='8817f160'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_front_info' mangled-name='zekit_front_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_front_info'>
      <parameter type-id='d9237c8f'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_front_read' mangled-name='zekit_front_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_front_read'>
      <parameter type-id='d9237c8f'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_front_free' mangled-name='zekit_front_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_front_free'>
      <parameter type-id='b91ca50a'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_cancellation_new' mangled-name='zekit_cancellation_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_cancellation_new'>
      <parameter type-id='6389d61e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_cancellation_request' mangled-name='zekit_cancellation_request' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_cancellation_request'>
      <parameter type-id='919c9c00'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_cancellation_free' mangled-name='zekit_cancellation_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_cancellation_free'>
      <parameter type-id='919c9c00'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_hypervolume' mangled-name='zekit_hypervolume' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_hypervolume'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='dcea6323'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_hypervolume_buffers' mangled-name='zekit_hypervolume_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_hypervolume_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='dcea6323'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_hypervolume_contributions' mangled-name='zekit_hypervolume_contributions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_hypervolume_contributions'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='dcea6323'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_hypervolume_contributions_buffers' mangled-name='zekit_hypervolume_contributions_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_hypervolume_contributions_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='dcea6323'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_hypervolume_estimate' mangled-name='zekit_hypervolume_estimate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_hypervolume_estimate'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_hypervolume_estimate_buffers' mangled-name='zekit_hypervolume_estimate_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_hypervolume_estimate_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_indicator' mangled-name='zekit_indicator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_indicator'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_indicator_buffers' mangled-name='zekit_indicator_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_indicator_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_run_until' mangled-name='zekit_optimizer_run_until' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_run_until'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_send_migrants' mangled-name='zekit_optimizer_send_migrants' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_send_migrants'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_receive_migrants' mangled-name='zekit_optimizer_receive_migrants' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_receive_migrants'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_migrations' mangled-name='zekit_optimizer_migrations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_migrations'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_merge_fronts' mangled-name='zekit_optimizer_merge_fronts' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_merge_fronts'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8817f160'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_compile' mangled-name='zekit_kernel_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_compile'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9631b248'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_clone' mangled-name='zekit_kernel_clone' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_clone'>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='9631b248'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_parameter_count' mangled-name='zekit_kernel_parameter_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_parameter_count'>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_parameter_info' mangled-name='zekit_kernel_parameter_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_parameter_info'>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_element_type' mangled-name='zekit_kernel_element_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_element_type'>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_buffer' mangled-name='zekit_kernel_set_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_buffer'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_buffer_at' mangled-name='zekit_kernel_set_buffer_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_buffer_at'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_integer' mangled-name='zekit_kernel_set_integer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_integer'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_integer_at' mangled-name='zekit_kernel_set_integer_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_integer_at'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_float' mangled-name='zekit_kernel_set_float' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_float'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_float_at' mangled-name='zekit_kernel_set_float_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_float_at'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_bytes' mangled-name='zekit_kernel_set_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_bytes'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_bytes_at' mangled-name='zekit_kernel_set_bytes_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_bytes_at'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_local' mangled-name='zekit_kernel_set_local' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_local'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_local_at' mangled-name='zekit_kernel_set_local_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_local_at'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_items' mangled-name='zekit_kernel_set_items' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_items'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_set_group_size' mangled-name='zekit_kernel_set_group_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_set_group_size'>
      <parameter type-id='af5211b2'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_group_limits' mangled-name='zekit_kernel_group_limits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_group_limits'>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_run' mangled-name='zekit_kernel_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_run'>
      <parameter type-id='0a0fcfd5'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_check' mangled-name='zekit_kernel_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_check'>
      <parameter type-id='0a0fcfd5'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_kernel_free' mangled-name='zekit_kernel_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_kernel_free'>
      <parameter type-id='af5211b2'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_kernel_objective' mangled-name='zekit_problem_add_kernel_objective' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_kernel_objective'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_log_set_level' mangled-name='zekit_log_set_level' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_log_set_level'>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_log_set_callback' mangled-name='zekit_log_set_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_log_set_callback'>
      <parameter type-id='640220f8'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_build_options_new' mangled-name='zekit_build_options_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_build_options_new'>
      <parameter type-id='d4f81bfa'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_build_options_set_flags' mangled-name='zekit_build_options_set_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_build_options_set_flags'>
      <parameter type-id='a7ff5874'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_build_options_set_constant' mangled-name='zekit_build_options_set_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_build_options_set_constant'>
      <parameter type-id='a7ff5874'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_build_options_free' mangled-name='zekit_build_options_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_build_options_free'>
      <parameter type-id='a7ff5874'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_module_new' mangled-name='zekit_module_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_module_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='ff5445dd'/>
      <parameter type-id='cb6ed2a1'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_module_load' mangled-name='zekit_module_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_module_load'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='ff5445dd'/>
      <parameter type-id='cb6ed2a1'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_module_kernel_count' mangled-name='zekit_module_kernel_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_module_kernel_count'>
      <parameter type-id='5c2ab17e'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_module_kernel_info' mangled-name='zekit_module_kernel_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_module_kernel_info'>
      <parameter type-id='5c2ab17e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_module_kernel' mangled-name='zekit_module_kernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_module_kernel'>
      <parameter type-id='5c2ab17e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9631b248'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_module_native_binary' mangled-name='zekit_module_native_binary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_module_native_binary'>
      <parameter type-id='5c2ab17e'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_module_free' mangled-name='zekit_module_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_module_free'>
      <parameter type-id='4b284b51'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nbody_accelerations' mangled-name='zekit_nbody_accelerations' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nbody_accelerations'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nbody_accelerations_buffers' mangled-name='zekit_nbody_accelerations_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nbody_accelerations_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nbody_energy' mangled-name='zekit_nbody_energy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nbody_energy'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nbody_energy_buffers' mangled-name='zekit_nbody_energy_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nbody_energy_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nbody_leapfrog' mangled-name='zekit_nbody_leapfrog' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nbody_leapfrog'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_nbody_leapfrog_buffers' mangled-name='zekit_nbody_leapfrog_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_nbody_leapfrog_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_new' mangled-name='zekit_network_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='94805099'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_set_option' mangled-name='zekit_network_set_option' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_set_option'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_run' mangled-name='zekit_network_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_run'>
      <parameter type-id='c9557089'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_step' mangled-name='zekit_network_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_step'>
      <parameter type-id='c9557089'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_set_progress_callback' mangled-name='zekit_network_set_progress_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_set_progress_callback'>
      <parameter type-id='c9557089'/>
      <parameter type-id='5b6c4c0c'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_cancel' mangled-name='zekit_network_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_cancel'>
      <parameter type-id='c9557089'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_state' mangled-name='zekit_network_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_state'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_save' mangled-name='zekit_network_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_save'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='5152c3e3'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_save_file' mangled-name='zekit_network_save_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_save_file'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_restore' mangled-name='zekit_network_restore' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_restore'>
      <parameter type-id='c9557089'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_restore_file' mangled-name='zekit_network_restore_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_restore_file'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_free' mangled-name='zekit_network_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_free'>
      <parameter type-id='c9557089'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_add_neurons' mangled-name='zekit_network_add_neurons' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_add_neurons'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_add_poisson' mangled-name='zekit_network_add_poisson' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_add_poisson'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_add_spike_list' mangled-name='zekit_network_add_spike_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_add_spike_list'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_set_spikes' mangled-name='zekit_network_set_spikes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_set_spikes'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_connect' mangled-name='zekit_network_connect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_connect'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_connect_list' mangled-name='zekit_network_connect_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_connect_list'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_synapses' mangled-name='zekit_network_synapses' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_synapses'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_record' mangled-name='zekit_network_record' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_record'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_record_shape' mangled-name='zekit_network_record_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_record_shape'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_spikes' mangled-name='zekit_network_spikes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_spikes'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_samples' mangled-name='zekit_network_samples' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_samples'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_clear_records' mangled-name='zekit_network_clear_records' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_clear_records'>
      <parameter type-id='c9557089'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_shape' mangled-name='zekit_network_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_shape'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_set' mangled-name='zekit_network_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_set'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_set_text' mangled-name='zekit_network_set_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_set_text'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_set_series' mangled-name='zekit_network_set_series' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_set_series'>
      <parameter type-id='c9557089'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_network_get' mangled-name='zekit_network_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_network_get'>
      <parameter type-id='6f48a24c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_batch_objective' mangled-name='zekit_problem_add_batch_objective' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_batch_objective'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='673839b0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_batch_callback' mangled-name='zekit_problem_add_batch_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_batch_callback'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='1e98c6ce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_point_callback' mangled-name='zekit_problem_add_point_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_point_callback'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2403859c'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_device_callback' mangled-name='zekit_problem_add_device_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_device_callback'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='55d0f890'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_new' mangled-name='zekit_optimizer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='29268dac'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_set' mangled-name='zekit_optimizer_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_set'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_set_text' mangled-name='zekit_optimizer_set_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_set_text'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_set_problem' mangled-name='zekit_optimizer_set_problem' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_set_problem'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='b1e7256f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_set_progress_callback' mangled-name='zekit_optimizer_set_progress_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_set_progress_callback'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='5861be57'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_run' mangled-name='zekit_optimizer_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_run'>
      <parameter type-id='18c9770e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_step' mangled-name='zekit_optimizer_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_step'>
      <parameter type-id='18c9770e'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_cancel' mangled-name='zekit_optimizer_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_cancel'>
      <parameter type-id='18c9770e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_reset' mangled-name='zekit_optimizer_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_reset'>
      <parameter type-id='18c9770e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_best' mangled-name='zekit_optimizer_best' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_best'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_solution' mangled-name='zekit_optimizer_solution' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_solution'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_history_count' mangled-name='zekit_optimizer_history_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_history_count'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_history' mangled-name='zekit_optimizer_history' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_history'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_progress' mangled-name='zekit_optimizer_progress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_progress'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_state' mangled-name='zekit_optimizer_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_state'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_precision_note' mangled-name='zekit_optimizer_precision_note' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_precision_note'>
      <parameter type-id='2877d31f'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_optimizer_free' mangled-name='zekit_optimizer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_optimizer_free'>
      <parameter type-id='18c9770e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_pareto_ranks' mangled-name='zekit_pareto_ranks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_pareto_ranks'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_pareto_ranks_buffers' mangled-name='zekit_pareto_ranks_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_pareto_ranks_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_non_dominated' mangled-name='zekit_non_dominated' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_non_dominated'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='90421557'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_non_dominated_buffers' mangled-name='zekit_non_dominated_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_non_dominated_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_dominance_counts' mangled-name='zekit_dominance_counts' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_dominance_counts'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_dominance_counts_buffers' mangled-name='zekit_dominance_counts_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_dominance_counts_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_crowding' mangled-name='zekit_crowding' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_crowding'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_crowding_buffers' mangled-name='zekit_crowding_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_crowding_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_reduce' mangled-name='zekit_reduce' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_reduce'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_reduce_buffers' mangled-name='zekit_reduce_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_reduce_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_scan' mangled-name='zekit_scan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_scan'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_scan_buffers' mangled-name='zekit_scan_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_scan_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_compact' mangled-name='zekit_compact' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_compact'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_compact_buffers' mangled-name='zekit_compact_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_compact_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_compact_indices' mangled-name='zekit_compact_indices' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_compact_indices'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='90421557'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_compact_indices_buffers' mangled-name='zekit_compact_indices_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_compact_indices_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_histogram' mangled-name='zekit_histogram' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_histogram'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_histogram_buffers' mangled-name='zekit_histogram_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_histogram_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_new' mangled-name='zekit_problem_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_new'>
      <parameter type-id='8acf6974'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_variable' mangled-name='zekit_problem_add_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_variable'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_bounds' mangled-name='zekit_problem_set_bounds' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_bounds'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_integer' mangled-name='zekit_problem_set_integer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_integer'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_log_scale' mangled-name='zekit_problem_set_log_scale' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_log_scale'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_data' mangled-name='zekit_problem_add_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_data'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_data' mangled-name='zekit_problem_set_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_data'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_objective' mangled-name='zekit_problem_add_objective' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_objective'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_maximize' mangled-name='zekit_problem_set_maximize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_maximize'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_add_constraint' mangled-name='zekit_problem_add_constraint' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_add_constraint'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_declare_constraints' mangled-name='zekit_problem_declare_constraints' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_declare_constraints'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_tolerance' mangled-name='zekit_problem_set_tolerance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_tolerance'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_set_starts' mangled-name='zekit_problem_set_starts' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_set_starts'>
      <parameter type-id='6a47a916'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_dimensions' mangled-name='zekit_problem_dimensions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_dimensions'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_variable_count' mangled-name='zekit_problem_variable_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_variable_count'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_variable_info' mangled-name='zekit_problem_variable_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_variable_info'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_variable_scale' mangled-name='zekit_problem_variable_scale' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_variable_scale'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='4aafb922'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_variable_bounds' mangled-name='zekit_problem_variable_bounds' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_variable_bounds'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_constraint_count' mangled-name='zekit_problem_constraint_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_constraint_count'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_evaluate' mangled-name='zekit_problem_evaluate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_evaluate'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_evaluate_all' mangled-name='zekit_problem_evaluate_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_evaluate_all'>
      <parameter type-id='b1e7256f'/>
      <parameter type-id='e12460d8'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_problem_free' mangled-name='zekit_problem_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_problem_free'>
      <parameter type-id='6a47a916'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_new' mangled-name='zekit_queue_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='dd9f38f0'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_wrap' mangled-name='zekit_queue_wrap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_wrap'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='dd9f38f0'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_native' mangled-name='zekit_queue_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_native'>
      <parameter type-id='a6f0d917'/>
      <parameter type-id='63e171df'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_launch' mangled-name='zekit_queue_launch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_launch'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='0a0fcfd5'/>
      <parameter type-id='17a990c3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_write' mangled-name='zekit_queue_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_write'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='17a990c3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_read' mangled-name='zekit_queue_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_read'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='17a990c3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_fill' mangled-name='zekit_queue_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_fill'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='17a990c3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_copy' mangled-name='zekit_queue_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_copy'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='17a990c3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_replay' mangled-name='zekit_queue_replay' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_replay'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='fd64a6fe'/>
      <parameter type-id='17a990c3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_mark' mangled-name='zekit_queue_mark' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_mark'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='17a990c3'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_wait_for' mangled-name='zekit_queue_wait_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_wait_for'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='60893c2e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_finish' mangled-name='zekit_queue_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_finish'>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_queue_free' mangled-name='zekit_queue_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_queue_free'>
      <parameter type-id='dcc7397a'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_event_wait' mangled-name='zekit_event_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_event_wait'>
      <parameter type-id='60893c2e'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_event_seconds' mangled-name='zekit_event_seconds' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_event_seconds'>
      <parameter type-id='60893c2e'/>
      <parameter type-id='7408d286'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_event_free' mangled-name='zekit_event_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_event_free'>
      <parameter type-id='f3f2723b'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_random_uniform' mangled-name='zekit_random_uniform' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_random_uniform'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_random_uniform_buffers' mangled-name='zekit_random_uniform_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_random_uniform_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_random_normal' mangled-name='zekit_random_normal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_random_normal'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_random_normal_buffers' mangled-name='zekit_random_normal_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_random_normal_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_random_integers' mangled-name='zekit_random_integers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_random_integers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_random_integers_buffers' mangled-name='zekit_random_integers_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_random_integers_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_recording_new' mangled-name='zekit_recording_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_recording_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='b9729fbc'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_recording_launch' mangled-name='zekit_recording_launch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_recording_launch'>
      <parameter type-id='fd64a6fe'/>
      <parameter type-id='0a0fcfd5'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_recording_fill' mangled-name='zekit_recording_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_recording_fill'>
      <parameter type-id='fd64a6fe'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_recording_copy' mangled-name='zekit_recording_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_recording_copy'>
      <parameter type-id='fd64a6fe'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_recording_free' mangled-name='zekit_recording_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_recording_free'>
      <parameter type-id='fd64a6fe'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_sort' mangled-name='zekit_sort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_sort'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_sort_buffers' mangled-name='zekit_sort_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_sort_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_sort_pairs' mangled-name='zekit_sort_pairs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_sort_pairs'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_sort_pairs_buffers' mangled-name='zekit_sort_pairs_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_sort_pairs_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_argsort' mangled-name='zekit_argsort' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_argsort'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_argsort_buffers' mangled-name='zekit_argsort_buffers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_argsort_buffers'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_last_error' mangled-name='zekit_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_last_error'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='zekit_workspace_new' mangled-name='zekit_workspace_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_workspace_new'>
      <parameter type-id='e12460d8'/>
      <parameter type-id='a7bf6d5e'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_workspace_set_queue' mangled-name='zekit_workspace_set_queue' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_workspace_set_queue'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='dcc7397a'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_workspace_set_recording' mangled-name='zekit_workspace_set_recording' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_workspace_set_recording'>
      <parameter type-id='853c2fc0'/>
      <parameter type-id='fd64a6fe'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_workspace_scratch_bytes' mangled-name='zekit_workspace_scratch_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_workspace_scratch_bytes'>
      <parameter type-id='c5ecf96d'/>
      <parameter type-id='78c01427'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_workspace_release' mangled-name='zekit_workspace_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_workspace_release'>
      <parameter type-id='853c2fc0'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-decl name='zekit_workspace_free' mangled-name='zekit_workspace_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='zekit_workspace_free'>
      <parameter type-id='853c2fc0'/>
      <return type-id='4f604b1a'/>
    </function-decl>
    <function-type size-in-bits='64' id='a1fd56c7'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='58c32488'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='6c5cb6d9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='00354d11'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8518f63b'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='870150e6'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c9557089'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='0cc8e27c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='18c9770e'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='55843927'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='dcc7397a'/>
      <parameter type-id='1b806358'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4441fa5f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='3ff5601b'/>
    </function-type>
    <function-type size-in-bits='64' id='a0aaea97'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
</abi-corpus>

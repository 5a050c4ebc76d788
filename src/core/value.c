#include "core/value.h"

/* clang-format off */
const struct value_info value_info[VALUE_COUNT] = {
    [VALUE_CPU_BUSY_MS] = {
        .key = "cpu_busy_ms", .label = "CPU busy", .unit = "ms", .decimals = 2,
        .least = 0, .most = 2e6,
        .is_zero_until_readable = true,
        .prometheus_name = "cpu_busy_seconds", .prometheus_scale = 1e-3,
        .trend_label = "CPU busy", .trend_rank = 13,
    },
    [VALUE_GPU_BUSY_MS] = {
        .key = "gpu_busy_ms", .label = "GPU busy", .unit = "ms", .decimals = 2,
        .least = 0, .most = 2e6,
        .is_zero_until_readable = true,
        .prometheus_name = "gpu_busy_seconds", .prometheus_scale = 1e-3,
    },
    [VALUE_DISPLAY_LATENCY_MS] = {
        .key = "display_latency_ms", .label = "display lag", .unit = "ms", .decimals = 1,
        .least = 0.001, .most = 6e4,
        .prometheus_name = "display_latency_seconds", .prometheus_scale = 1e-3,
        .trend_label = "disp. lag", .trend_rank = 5,
    },
    [VALUE_PC_LATENCY_MS] = {
        .key = "pc_latency_ms", .label = "PC latency", .unit = "ms", .decimals = 1,
        .least = 0.001, .most = 6e4,
        .prometheus_name = "pc_latency_seconds", .prometheus_scale = 1e-3,
        .trend_label = "PC lag", .trend_rank = 4,
    },
    [VALUE_INPUT_LATENCY_MS] = {
        .key = "input_latency_ms", .label = "input lag", .unit = "ms", .decimals = 1,
        .least = 0.001, .most = 6e4,
        .trend_label = "input lag", .trend_rank = 10,
    },
    [VALUE_ANIMATION_ERROR_MS] = {
        .key = "animation_error_ms", .label = "animation error", .unit = "ms", .decimals = 2,
        .least = -6e4, .most = 6e4,
        .is_zero_until_readable = true,
        .trend_label = "anim. err", .trend_rank = 14,
    },
    [VALUE_GPU_LOAD_PCT] = {
        .key = "gpu_load_pct", .label = "GPU load", .unit = "%", .decimals = 0,
        .least = 0, .most = 110,
        .is_zero_until_readable = true,
        .prometheus_name = "gpu_load_ratio", .prometheus_scale = 1e-2,
        .trend_label = "GPU load", .trend_rank = 1,
    },
    [VALUE_CPU_LOAD_PCT] = {
        .key = "cpu_load_pct", .label = "CPU load", .unit = "%", .decimals = 0,
        .least = 0, .most = 110,
        .is_zero_until_readable = true,
        .prometheus_name = "cpu_load_ratio", .prometheus_scale = 1e-2,
        .trend_label = "CPU load", .trend_rank = 3,
    },
    [VALUE_GPU_TEMP_C] = {
        .key = "gpu_temp_c", .label = "GPU temp", .unit = "°C", .decimals = 0,
        .least = 0.001, .most = 200,
        .prometheus_name = "gpu_temperature_celsius", .prometheus_scale = 1,
        .trend_label = "GPU temp", .trend_rank = 2,
    },
    [VALUE_CPU_TEMP_C] = {
        .key = "cpu_temp_c", .label = "CPU temp", .unit = "°C", .decimals = 0,
        .least = 0.001, .most = 200,
        .prometheus_name = "cpu_temperature_celsius", .prometheus_scale = 1,
        .trend_label = "CPU temp", .trend_rank = 9,
    },
    [VALUE_GPU_CLOCK_MHZ] = {
        .key = "gpu_clock_mhz", .label = "GPU clock", .unit = "MHz", .decimals = 0,
        .least = 0.001, .most = 5e4,
        .prometheus_name = "gpu_clock_hertz", .prometheus_scale = 1e6,
        .trend_label = "GPU clock", .trend_rank = 6,
    },
    [VALUE_VRAM_CLOCK_MHZ] = {
        .key = "vram_clock_mhz", .label = "VRAM clock", .unit = "MHz", .decimals = 0,
        .least = 0.001, .most = 5e4,
        .trend_label = "mem clock", .trend_rank = 16,
    },
    [VALUE_CPU_CLOCK_MHZ] = {
        .key = "cpu_clock_mhz", .label = "CPU clock", .unit = "MHz", .decimals = 0,
        .least = 0.001, .most = 5e4,
        .trend_label = "CPU clock", .trend_rank = 12,
    },
    [VALUE_GPU_POWER_W] = {
        .key = "gpu_power_w", .label = "GPU power", .unit = "W", .decimals = 0,
        .least = 0.001, .most = 5e3,
        .prometheus_name = "gpu_power_watts", .prometheus_scale = 1,
        .trend_label = "GPU power", .trend_rank = 7,
    },
    [VALUE_CPU_POWER_W] = {
        .key = "cpu_power_w", .label = "CPU power", .unit = "W", .decimals = 0,
        .least = 0.001, .most = 5e3,
        .prometheus_name = "cpu_power_watts", .prometheus_scale = 1,
        .trend_label = "CPU power", .trend_rank = 11,
    },
    [VALUE_VRAM_USED_GIB] = {
        .key = "vram_used_gib", .label = "VRAM", .unit = "GiB", .decimals = 1,
        .least = 0.001, .most = 4096,
        .prometheus_name = "vram_used_bytes", .prometheus_scale = 0x1p30,
        .trend_label = "VRAM", .trend_rank = 8,
    },
    [VALUE_VRAM_SIZE_GIB] = {
        .key = "vram_size_gib", .label = "VRAM size", .unit = "GiB", .decimals = 1,
        .least = 0.001, .most = 4096,
    },
    [VALUE_RAM_USED_GIB] = {
        .key = "ram_used_gib", .label = "RAM", .unit = "GiB", .decimals = 1,
        .least = 0.001, .most = 65536,
        .trend_label = "RAM", .trend_rank = 15,
    },
    [VALUE_GAME_CPU_PCT] = {
        .key = "game_cpu_pct", .label = "game's CPU", .unit = "%", .decimals = 0,
        .least = 0, .most = 1e5,
        .prometheus_name = "game_cpu_ratio", .prometheus_scale = 1e-2,
        .trend_label = "game CPU", .trend_rank = 17,
    },
    [VALUE_GAME_RAM_GIB] = {
        .key = "game_ram_gib", .label = "game's RAM", .unit = "GiB", .decimals = 2,
        .least = 0.001, .most = 65536,
        .prometheus_name = "game_memory_bytes", .prometheus_scale = 0x1p30,
        .trend_label = "game RAM", .trend_rank = 18,
    },
    [VALUE_CPU_PRESSURE_PCT] = {
        .key = "cpu_pressure_pct", .label = "CPU pressure", .unit = "%", .decimals = 0,
        .least = 0, .most = 100,
        .prometheus_name = "cpu_pressure_ratio", .prometheus_scale = 1e-2,
        .trend_label = "CPU wait", .trend_rank = 19,
    },
    [VALUE_IO_PRESSURE_PCT] = {
        .key = "io_pressure_pct", .label = "disk pressure", .unit = "%", .decimals = 0,
        .least = 0, .most = 100,
        .prometheus_name = "io_pressure_ratio", .prometheus_scale = 1e-2,
        .trend_label = "I/O wait", .trend_rank = 20,
    },
    [VALUE_MEMORY_PRESSURE_PCT] = {
        .key = "memory_pressure_pct", .label = "memory pressure", .unit = "%", .decimals = 0,
        .least = 0, .most = 100,
        .prometheus_name = "memory_pressure_ratio", .prometheus_scale = 1e-2,
        .trend_label = "mem wait", .trend_rank = 21,
    },
};
/* clang-format on */

using System.Globalization;

namespace Zekit;

/// <summary>What a device is.</summary>
public enum DeviceKind
{
    /// <summary>The host's cores.</summary>
    Cpu,
    /// <summary>A GPU that shares the host's memory.</summary>
    Integrated,
    /// <summary>A GPU with memory of its own.</summary>
    Discrete,
}

public sealed unsafe partial class Device
{
    /// <summary>What opens it, such as "cuda:0".</summary>
    public string Selector => GetText("selector")!;

    /// <summary>Such as "cuda".</summary>
    public string Backend => GetText("backend")!;

    /// <summary>What its driver calls it.</summary>
    public string Name => GetText("name")!;

    /// <summary>Who made it.</summary>
    public string Vendor => GetText("vendor")!;

    /// <summary>The same through every back end, if it is known.</summary>
    public string? Uuid => GetText("uuid");

    /// <summary>As the driver gives it.</summary>
    public string? DriverVersion => GetText("driver_version");

    /// <summary>Its architecture, such as "acm-g10", "sm_90" or "avx2", if it is known.</summary>
    public string? Target => GetText("target");

    /// <summary>The newest SPIR-V that it takes, such as "1.2".</summary>
    public string? SpirvVersion => GetText("spirv_version");

    /// <summary>Whether it is the CPU or a GPU.</summary>
    public DeviceKind Kind => Enum.Parse<DeviceKind>(GetText("kind")!, ignoreCase: true);

    /// <summary>Its memory in bytes.</summary>
    public long Memory => GetNumber("memory");

    /// <summary>The most bytes in one buffer.</summary>
    public long MaxBufferBytes => GetNumber("max_buffer");

    /// <summary>Bytes of local memory for one work-group.</summary>
    public long LocalMemory => GetNumber("local_memory");

    /// <summary>Its threads, streaming multiprocessors or Xe cores.</summary>
    public int ComputeUnits => (int)GetNumber("compute_units");

    /// <summary>The most work-items in a group.</summary>
    public int MaxGroupSize => (int)GetNumber("max_group_size");

    /// <summary>The sizes that a sub-group can have.</summary>
    public IReadOnlyList<int> SubGroupSizes => Array.ConvertAll(
        GetText("sub_group_sizes")!.Split(',', StringSplitOptions.RemoveEmptyEntries),
        size => int.Parse(size, CultureInfo.InvariantCulture));

    /// <summary>A slice that is given to a kernel starts at a multiple of this many bytes.</summary>
    public int OffsetAlignment => (int)GetNumber("offset_alignment");

    /// <summary>Whether its kernels can compute in doubles.</summary>
    public bool SupportsDouble => GetNumber("f64") != 0;

    /// <summary>Whether it gives the same bits as every other such device. The first use runs a short kernel.</summary>
    public bool IsReproducible
    {
        get
        {
            int answer;
            Check(zekit_device_is_reproducible(Handle, &answer));
            return answer != 0;
        }
    }

    /// <summary>Whether it builds modules of a format.</summary>
    public bool Supports(ModuleFormat format)
    {
        int answer;
        Check(zekit_device_takes(Handle, KernelModule.NameOf(format), &answer));
        return answer != 0;
    }

    /// <summary>Any property that zekit_device_text has, such as "formats".</summary>
    public string? GetText(string property)
    {
        byte* value;
        Check(zekit_device_text(Handle, property, &value));
        return OptionalText(value);
    }

    /// <summary>Any property that zekit_device_number has, such as "max_groups_x".</summary>
    public long GetNumber(string property)
    {
        ulong value;
        Check(zekit_device_number(Handle, property, &value));
        return long.CreateSaturating(value);
    }
}

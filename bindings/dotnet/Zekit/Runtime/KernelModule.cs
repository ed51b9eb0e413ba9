namespace Zekit;

/// <summary>A form in which kernels can be given.</summary>
public enum ModuleFormat
{
    /// <summary>SPIR-V, of the Kernel flavour.</summary>
    Spirv,
    /// <summary>NVIDIA's PTX.</summary>
    Ptx,
    /// <summary>OpenCL C source.</summary>
    OpenCLC,
    /// <summary>Machine code from Intel's driver.</summary>
    IntelNative,
    /// <summary>WebGPU's WGSL source.</summary>
    Wgsl,
}

/// <summary>How to build a module.</summary>
public sealed unsafe class BuildOptions
{
    private readonly Dictionary<uint, byte[]> _constants = [];

    /// <summary>What the driver's compiler is told, such as "-DWIDTH=8".</summary>
    public string Flags { get; set; } = "";

    /// <summary>Sets a specialisation constant of a SPIR-V module.</summary>
    public BuildOptions SetConstant<T>(uint id, T value) where T : unmanaged
    {
        _constants[id] = Bytes(&value, sizeof(T));
        return this;
    }

    internal static BuildOptionsHandle ToNative(BuildOptions? options)
    {
        if (options is null)
        {
            return new();
        }
        Check(zekit_build_options_new(out BuildOptionsHandle handle));
        Check(zekit_build_options_set_flags(handle, options.Flags));
        foreach ((uint id, byte[] constant) in options._constants)
        {
            fixed (byte* value = constant)
            {
                Check(zekit_build_options_set_constant(handle, id, value, constant.Length));
            }
        }
        return handle;
    }
}

/// <summary>Your own kernels, built together for one device. They go on working after it is disposed of.</summary>
public sealed unsafe class KernelModule : NativeObject
{
    private KernelModule(ModuleHandle handle) : base(handle)
    {
    }

    /// <summary>The names of its kernels.</summary>
    public IReadOnlyList<string> KernelNames => ListOf(count => zekit_module_kernel_count(Handle, count), index =>
    {
        using var lease = new Lease(Handle);
        byte* name;
        Check(zekit_module_kernel_info(Handle, index, &name));
        return Text(name);
    });

    private ModuleHandle Handle => Live<ModuleHandle>();

    /// <summary>Builds a module. Without a format, its bytes tell. A failure's message has the compiler's log.</summary>
    public static KernelModule Build(
        ReadOnlySpan<byte> code, Device? device = null, BuildOptions? options = null, ModuleFormat? format = null)
    {
        using BuildOptionsHandle native = BuildOptions.ToNative(options);
        string? name = format is { } known ? NameOf(known) : null;
        fixed (byte* bytes = code)
        {
            Check(zekit_module_new(Device.HandleOf(device), name, bytes, code.Length, native, out var module));
            return new(module);
        }
    }

    /// <summary>Builds a module from OpenCL C or PTX.</summary>
    public static KernelModule Build(
        string source, Device? device = null, BuildOptions? options = null, ModuleFormat? format = null) =>
        Build(System.Text.Encoding.UTF8.GetBytes(source), device, options, format);

    /// <summary>Builds a module from a file, whose contents tell its format.</summary>
    public static KernelModule Load(string path, Device? device = null, BuildOptions? options = null)
    {
        using BuildOptionsHandle native = BuildOptions.ToNative(options);
        return new(Made(zekit_module_load(Device.HandleOf(device), path, native, out var module), module));
    }

    /// <summary>One of its kernels. Give that its arguments and <see cref="Kernel.SetItems"/>.</summary>
    public Kernel CreateKernel(string name) => new(Made(zekit_module_kernel(Handle, name, out var kernel), kernel));

    /// <summary>The module as machine code, which builds much faster on the same kind of device.</summary>
    public byte[] GetNativeBinary()
    {
        using var lease = new Lease(Handle);
        void* code;
        nint bytes;
        Check(zekit_module_native_binary(Handle, &code, &bytes));
        return Bytes(code, bytes);
    }

    internal static string NameOf(ModuleFormat format) => format switch
    {
        ModuleFormat.OpenCLC => "opencl-c",
        ModuleFormat.IntelNative => "intel-native",
        _ => format.Name(),
    };
}

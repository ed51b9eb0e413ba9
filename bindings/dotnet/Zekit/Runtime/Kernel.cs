namespace Zekit;

/// <summary>What a kernel's parameter takes.</summary>
[System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1720", Justification = "These are kinds of type.")]
public enum ParameterKind
{
    /// <summary>A buffer that it may write.</summary>
    Buffer,
    /// <summary>A buffer that it only reads.</summary>
    ReadOnlyBuffer,
    /// <summary>An integer.</summary>
    Integer,
    /// <summary>A float or a double.</summary>
    Float,
    /// <summary>A size of local memory.</summary>
    Local,
    /// <summary>A structure, a vector, or bits of no stated type.</summary>
    Bytes,
    /// <summary>The module's format does not say.</summary>
    Unknown,
    /// <summary>Something that cannot be passed, such as an image.</summary>
    Unsupported,
}

/// <summary>A parameter's name, if its module kept one, its kind, and the size in bytes of a value.</summary>
public sealed record KernelParameter(string? Name, ParameterKind Kind, int Size);

/// <summary>
/// A kernel, with the arguments of its next launch. Each is set by name or by index, and keeps its value until it is
/// set again. Threads that need different arguments each use a <see cref="Clone"/>.
/// </summary>
public unsafe class Kernel : NativeObject
{
    internal Kernel(KernelHandle handle) : base(handle)
    {
    }

    /// <summary>Its parameters, in order.</summary>
    public IReadOnlyList<KernelParameter> Parameters =>
        ListOf(count => zekit_kernel_parameter_count(Handle, count), index =>
        {
            using var lease = new Lease(Handle);
            byte* name, kind;
            nint bytes;
            Check(zekit_kernel_parameter_info(Handle, index, &name, &kind, &bytes));
            return new KernelParameter(OptionalText(name), Parse<ParameterKind>(kind), (int)bytes);
        });

    /// <summary>The most work-items in a group of a module's kernel, and the size that it requires, if any.</summary>
    public (int Most, (int X, int Y, int Z)? Required) GroupLimits
    {
        get
        {
            uint most, x, y, z;
            Check(zekit_kernel_group_limits(Handle, &most, &x, &y, &z));
            return ((int)most, x == 0 ? null : ((int)x, (int)y, (int)z));
        }
    }

    internal KernelHandle Handle => Live<KernelHandle>();

    /// <summary>Compiles a formula for any device.</summary>
    /// <param name="parameters">Such as "size n, f32 a, f32 x[n], f32 y[n]".</param>
    /// <param name="formula">Such as "y = a*x + y".</param>
    /// <param name="device">Null is the default device.</param>
    public static Kernel Compile(string parameters, string formula, Device? device = null) =>
        new(Made(zekit_kernel_compile(Device.HandleOf(device), parameters, formula, out var kernel), kernel));

    /// <summary>The same code, with a copy of the arguments. Nothing is compiled.</summary>
    public Kernel Clone() => new(Made(zekit_kernel_clone(Handle, out var clone), clone));

    /// <summary>
    /// Passes a buffer, which the kernel keeps alive. A slice passes everything from its start on. Numbers must have
    /// the type that a formula or the catalog declares; bytes and structures are not checked.
    /// </summary>
    public Kernel Set(string name, DeviceBuffer buffer) =>
        Then(zekit_kernel_set_buffer(Handle, name, Checked(buffer, name, 0), buffer.Offset));

    /// <inheritdoc cref="Set(string, DeviceBuffer)"/>
    public Kernel Set(int index, DeviceBuffer buffer) =>
        Then(zekit_kernel_set_buffer_at(Handle, Size(index), Checked(buffer, null, index), buffer.Offset));

    /// <summary>Passes an integer of the parameter's size. One that does not fit is refused.</summary>
    public Kernel Set(string name, long value) => Then(zekit_kernel_set_integer(Handle, name, value));

    /// <inheritdoc cref="Set(string, long)"/>
    public Kernel Set(int index, long value) => Then(zekit_kernel_set_integer_at(Handle, Size(index), value));

    /// <inheritdoc cref="Set(string, long)"/>
    public Kernel Set(string name, ulong value) => value > long.MaxValue ? SetValue(name, value) : Set(name, (long)value);

    /// <inheritdoc cref="Set(string, long)"/>
    public Kernel Set(int index, ulong value) => value > long.MaxValue ? SetValue(index, value) : Set(index, (long)value);

    /// <summary>Passes a float or a double, whichever the parameter is.</summary>
    public Kernel Set(string name, double value) => Then(zekit_kernel_set_float(Handle, name, value));

    /// <inheritdoc cref="Set(string, double)"/>
    public Kernel Set(int index, double value) => Then(zekit_kernel_set_float_at(Handle, Size(index), value));

    /// <summary>Passes any value, such as a structure, which must be laid out as the kernel's is.</summary>
    public Kernel SetValue<T>(string name, T value) where T : unmanaged =>
        Then(zekit_kernel_set_bytes(Handle, name, &value, sizeof(T)));

    /// <inheritdoc cref="SetValue{T}(string, T)"/>
    public Kernel SetValue<T>(int index, T value) where T : unmanaged =>
        Then(zekit_kernel_set_bytes_at(Handle, Size(index), &value, sizeof(T)));

    /// <summary>Gives each work-group this much local memory.</summary>
    public Kernel SetLocal(string name, int bytes) => Then(zekit_kernel_set_local(Handle, name, (uint)Size(bytes)));

    /// <inheritdoc cref="SetLocal(string, int)"/>
    public Kernel SetLocal(int index, int bytes) =>
        Then(zekit_kernel_set_local_at(Handle, Size(index), (uint)Size(bytes)));

    /// <summary>Sets how many work-items of a module's kernel run along each axis.</summary>
    public Kernel SetItems(long x, long y = 1, long z = 1) =>
        Then(zekit_kernel_set_items(Handle, (ulong)Size(x), (ulong)Size(y), (ulong)Size(z)));

    /// <summary>Sets the work-items in a group of a module's kernel. 0, 0, 0 lets zekit choose again.</summary>
    public Kernel SetGroupSize(int x, int y = 1, int z = 1) =>
        Then(zekit_kernel_set_group_size(Handle, (uint)Size(x), (uint)Size(y), (uint)Size(z)));

    /// <summary>Launches after earlier work on its buffers, and waits.</summary>
    public void Run() => Check(zekit_kernel_run(Handle));

    /// <summary>Throws if a queued launch of a formula has used an index out of range since the last check.</summary>
    public void CheckIndices() => Check(zekit_kernel_check(Handle));

    internal static KernelHandle HandleOf(Kernel kernel)
    {
        ArgumentNullException.ThrowIfNull(kernel);
        return kernel.Handle;
    }

    private BufferHandle Checked(DeviceBuffer buffer, string? name, int index)
    {
        ArgumentNullException.ThrowIfNull(buffer);
        byte* wanted;
        Check(zekit_kernel_element_type(Handle, name, index, &wanted));
        if (wanted is not null && buffer.NumberType is string given
            && !System.Text.Ascii.Equals(MemoryMarshal.CreateReadOnlySpanFromNullTerminated(wanted), given))
        {
            string label = name is null ? $"argument {index}" : $"`{name}`";
            throw new ArgumentException($"{label} must hold {Text(wanted)}, not {given}", nameof(buffer));
        }
        return buffer.Handle;
    }

    private Kernel Then(ZekitStatus status)
    {
        Check(status);
        return this;
    }
}

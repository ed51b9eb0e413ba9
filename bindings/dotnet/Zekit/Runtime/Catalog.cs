namespace Zekit;

/// <summary>A kernel of the catalog: what it is for, what it computes, and what it takes.</summary>
public sealed record CatalogEntry(
    string Name, string Description, string Equation, IReadOnlyList<CatalogArgument> Arguments);

/// <summary>Its layout is such as "f32[count][dimensions]", and its direction "in", "out" or "inout".</summary>
public sealed record CatalogArgument(string Name, string Layout, string Direction, string Description);

/// <summary>The kernels that come with zekit. Each has a class too, such as <see cref="FitnessKernel"/>.</summary>
public static unsafe class Catalog
{
    /// <summary>Describes every kernel.</summary>
    public static IReadOnlyList<CatalogEntry> List() => ListOf(zekit_catalog_count, kernel =>
    {
        byte* name, description, equation;
        Check(zekit_catalog_info(kernel, &name, &description, &equation));
        return new CatalogEntry(Text(name), Text(description), Text(equation), Arguments(kernel));
    });

    /// <summary>A kernel's SPIR-V, for a target such as "acm-g10", or for any.</summary>
    public static ReadOnlySpan<byte> GetSpirv(string name, string? target = null)
    {
        void* code;
        nint bytes;
        Check(zekit_catalog_spirv(name, target, &code, &bytes));
        return new(code, (int)bytes);
    }

    private static CatalogArgument[] Arguments(nint kernel) =>
        ListOf(count => zekit_catalog_argument_count(kernel, count), index =>
        {
            byte* name, layout, direction, description;
            Check(zekit_catalog_argument_info(kernel, index, &name, &layout, &direction, &description));
            return new CatalogArgument(Text(name), Text(layout), Text(direction), Text(description));
        });
}

/// <summary>A kernel of the catalog, by name. Its arguments give each launch its shape.</summary>
/// <param name="name">Such as "fitness_eval".</param>
/// <param name="device">Null is the default device.</param>
/// <param name="path">A module to load in place of zekit's own.</param>
public unsafe class CatalogKernel(string name, Device? device = null, string? path = null)
    : Kernel(Load(name, Device.HandleOf(device), path))
{
    /// <summary>Its name in the catalog.</summary>
    public string Name { get; } = name;

    /// <summary>Where its code came from, such as "embedded", and the file if there was one.</summary>
    public (string Step, string? Path) Origin
    {
        get
        {
            using var lease = new Lease(Handle);
            byte* step, file;
            Check(zekit_kernel_origin(Handle, &step, &file));
            return (Text(step), OptionalText(file));
        }
    }

    private static KernelHandle Load(string name, DeviceHandle device, string? path) => path is null
        ? Made(zekit_catalog_load(device, name, out var kernel), kernel)
        : Made(zekit_catalog_load_file(device, name, path, out kernel), kernel);
}

namespace Zekit;

public sealed unsafe partial class Network
{
    /// <summary>Sets a variable or a parameter, before or between runs.</summary>
    /// <param name="path">Such as "cells.v", "cells[10:20].v", or "tau" for a value that every text may use.</param>
    /// <param name="value">For every neuron or synapse.</param>
    public void Set(string path, double value) => Set(path, new(in value), 1);

    /// <summary>Sets a value for each neuron or synapse, in every copy.</summary>
    public void Set(string path, ReadOnlySpan<double> values) => Set(path, values, 1);

    /// <summary>Sets a row for each copy, of one value or of one for each neuron or synapse.</summary>
    public void Set(string path, double[,] values) => Set(path, Flat(values), Height(values));

    /// <summary>Sets it to what a formula gives now, such as "20*ms" or "Vr + (Vt - Vr)*rand()".</summary>
    public void Set(string path, string formula) => Check(zekit_network_set_text(Handle, path, formula));

    /// <summary>Reads a variable, a parameter, a named expression or "spike_count": a row for each copy.</summary>
    public double[] Get(string path)
    {
        (nint copies, nint size) = ShapeOf(path);
        double[] values = new double[checked(copies * size)];
        Get(path, values);
        return values;
    }

    /// <summary>As <see cref="Get(string)"/>, without allocating.</summary>
    public void Get(string path, Span<double> values)
    {
        fixed (double* output = values)
        {
            Check(zekit_network_get(Handle, path, output, values.Length));
        }
    }

    internal (nint Copies, nint Size) ShapeOf(string path)
    {
        nint copies, size;
        Check(zekit_network_shape(Handle, path, &copies, &size));
        return (copies, size);
    }

    private void Set(string path, ReadOnlySpan<double> values, int rows)
    {
        fixed (double* input = values)
        {
            Check(zekit_network_set(Handle, path, input, rows, rows == 0 ? 0 : values.Length / rows));
        }
    }
}

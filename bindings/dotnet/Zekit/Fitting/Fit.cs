namespace Zekit;

/// <summary>
/// A model, its parameters and its data: one set, or a batch of independent ones. Any change forgets the last run's
/// results. While it runs, other threads may only cancel it or dispose of it, which cancels it too.
/// </summary>
public sealed unsafe partial class Fit : NativeObject
{
    private readonly FitHandle _handle;
    private readonly List<(string Name, int Length)> _layout = [];

    /// <summary>Makes a fit, which needs its parameters and data before it runs.</summary>
    /// <param name="model">A formula for one row that ends in an equation, such as "y = a*exp(-b*x) + c".</param>
    /// <param name="options">Null keeps the defaults.</param>
    /// <param name="device">Where a batch runs. With null, zekit picks one by the size of the job.</param>
    public Fit(string model, FitOptions? options = null, Device? device = null)
        : base(Made(zekit_fit_new(Device.HandleOf(device), model, out var handle), handle))
    {
        _handle = handle;
        Set(options ?? new());
    }

    private FitHandle Handle => Live<FitHandle>();

    /// <summary>Describes every option.</summary>
    public static IReadOnlyList<OptionInfo> ListOptions() => Options.List(zekit_fit_option_count, zekit_fit_option_info);

    /// <summary>
    /// Adds a parameter of one value or several. One in which the model is linear needs nothing more. Any other needs
    /// finite bounds, which are then searched, or a start. Equal bounds fix it.
    /// </summary>
    public Fit AddParameter(
        string name, double lower = double.NegativeInfinity, double upper = double.PositiveInfinity, int length = 1)
    {
        lock (_layout)
        {
            ZekitStatus status = zekit_fit_add_parameter(Handle, name, Size(length), lower, upper);
            if (status == ZekitStatus.Ok)
            {
                _layout.Add((name, length));
            }
            return Then(status);
        }
    }

    /// <summary>Gives each value of a parameter bounds of its own.</summary>
    public Fit SetBounds(string name, ReadOnlySpan<double> lower, ReadOnlySpan<double> upper)
    {
        Match(upper.Length, lower.Length);
        fixed (double* least = lower, greatest = upper)
        {
            return Then(zekit_fit_set_bounds(Handle, name, least, greatest, lower.Length));
        }
    }

    /// <summary>Says where a parameter starts. Its bounds are then not searched.</summary>
    public Fit SetStart(string name, double value) => SetStart(name, new ReadOnlySpan<double>(in value));

    /// <summary>The same, with each of its values, or those for each set in turn. None take the start away.</summary>
    public Fit SetStart(string name, ReadOnlySpan<double> values)
    {
        fixed (double* start = values)
        {
            return Then(zekit_fit_set_start(Handle, name, start, values.Length));
        }
    }

    /// <summary>Adds or replaces a column, which is copied. A NaN or an infinity is refused, with its row.</summary>
    /// <param name="name">What the model calls it.</param>
    /// <param name="values">One set after another.</param>
    /// <param name="sets">How many it holds. The sets of a batch share a column that holds one.</param>
    public Fit SetData(string name, ReadOnlySpan<double> values, int sets = 1)
    {
        fixed (double* column = values)
        {
            return Then(zekit_fit_set_data(Handle, name, column, RowsInEach(values, sets), sets));
        }
    }

    /// <summary>Adds or replaces a column of a batch, as <c>values[set, row]</c>.</summary>
    public Fit SetData(string name, double[,] values) => SetData(name, Flat(values), Height(values));

    /// <summary>
    /// Sets what each squared residual is multiplied by: 1/(s*s) for a standard deviation s, or 0 to leave the row out.
    /// They are laid out as data are, and none take the weights away.
    /// </summary>
    public Fit SetWeights(ReadOnlySpan<double> values, int sets = 1)
    {
        fixed (double* column = values)
        {
            return Then(zekit_fit_set_weights(Handle, column, RowsInEach(values, sets), sets));
        }
    }

    /// <summary>Sets the weights of a batch, as <c>values[set, row]</c>.</summary>
    public Fit SetWeights(double[,] values) => SetWeights(Flat(values), Height(values));

    /// <summary>Sets the options that are not null.</summary>
    public Fit Set(FitOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        Options.Apply(options.All, (name, value) => zekit_fit_set_text(Handle, name, value));
        return this;
    }

    /// <summary>Sets any option that is a number, such as "loss_scale".</summary>
    public Fit Set(string name, double value) => Then(zekit_fit_set(Handle, name, value));

    /// <summary>Sets any option from text, such as "attempts" to "auto".</summary>
    public Fit Set(string name, string value) => Then(zekit_fit_set_text(Handle, name, value));

    /// <summary>Fits every set. A batch succeeds whatever becomes of its sets, each of which has an outcome.</summary>
    /// <exception cref="OperationCanceledException">The run was cancelled.</exception>
    /// <exception cref="ZekitException">
    /// The model does not compile. Or there is one set, and the model was finite nowhere, or the iterations ran out;
    /// after that, the results can be read.
    /// </exception>
    public void Run(CancellationToken cancellationToken = default) =>
        Check(Cancellation.Run(Handle, zekit_fit_run, zekit_fit_cancel, cancellationToken), cancellationToken);

    /// <summary>As <see cref="Run"/>, on a thread of its own.</summary>
    /// <inheritdoc cref="Run"/>
    public Task RunAsync(CancellationToken cancellationToken = default)
    {
        _ = Handle;
        return Waiting.Run(() => Run(cancellationToken), cancellationToken);
    }

    /// <summary>Asks the run in progress, or else the next one, to stop, and returns at once.</summary>
    public void Cancel() => Check(zekit_fit_cancel(Handle));

    private protected override void OnDisposing() => zekit_fit_cancel(_handle);

    private static int RowsInEach(ReadOnlySpan<double> values, int sets) => sets > 0 && values.Length % sets == 0
        ? values.Length / sets
        : throw new ArgumentException($"{values.Length} values do not make {sets} sets of one length.", nameof(values));

    private Fit Then(ZekitStatus status)
    {
        Check(status);
        return this;
    }
}

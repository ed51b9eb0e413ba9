namespace Zekit;

/// <summary>A variable of a problem, with the bounds of each of its values.</summary>
public sealed record Variable(
    string Name, IReadOnlyList<double> Lower, IReadOnlyList<double> Upper, bool IsInteger, bool IsLogarithmic)
{
    /// <summary>How many values it has.</summary>
    public int Length => Lower.Count;
}

/// <summary>A problem that <see cref="Problem.Builtin"/> makes, such as "zdt1".</summary>
public sealed record BuiltinProblem(string Name, string Description);

/// <summary>
/// What to optimise: variables with bounds, data, constraints and objectives. A point is the values of all
/// variables, in the order in which they were added. Without an objective, use <see cref="Optimizer.Ask"/>.
/// </summary>
public sealed unsafe partial class Problem : NativeObject
{
    /// <summary>Makes an empty problem.</summary>
    public Problem() : this(Made(zekit_problem_new(out var problem), problem))
    {
    }

    private Problem(ProblemHandle handle) : base(handle)
    {
    }

    /// <summary>How many values a point has.</summary>
    public int Dimensions
    {
        get
        {
            nint dimensions;
            Check(zekit_problem_dimensions(Handle, &dimensions));
            return (int)dimensions;
        }
    }

    /// <summary>How many objectives there are.</summary>
    public int ObjectiveCount
    {
        get
        {
            nint count;
            Check(zekit_problem_objective_count(Handle, &count));
            return (int)count;
        }
    }

    /// <summary>How many constraints there are of each kind, and how many of all those are declared.</summary>
    public (int Inequalities, int Equalities, int Declared) ConstraintCounts
    {
        get
        {
            nint inequalities, equalities, declared;
            Check(zekit_problem_constraint_count(Handle, &inequalities, &equalities, &declared));
            return ((int)inequalities, (int)equalities, (int)declared);
        }
    }

    /// <summary>The variables, in the order of a point's values.</summary>
    public IReadOnlyList<Variable> Variables => ListOf(count => zekit_problem_variable_count(Handle, count), index =>
    {
        (string name, int length) = VariableAt(index);
        int isInteger, isLogarithmic;
        Check(zekit_problem_variable_scale(Handle, index, &isInteger, &isLogarithmic));
        double[] lower = new double[length], upper = new double[length];
        fixed (double* least = lower, greatest = upper)
        {
            Check(zekit_problem_variable_bounds(Handle, index, least, greatest, length));
        }
        return new Variable(name, lower, upper, isInteger != 0, isLogarithmic != 0);
    });

    internal ProblemHandle Handle => Live<ProblemHandle>();

    internal (string Name, int Length)[] Layout => ListOf(count => zekit_problem_variable_count(Handle, count), VariableAt);

    /// <summary>Describes the built-in problems.</summary>
    public static IReadOnlyList<BuiltinProblem> ListBuiltins() =>
        ListOf(zekit_builtin_count, zekit_builtin_info, (_, name, description) => new BuiltinProblem(name, description));

    /// <summary>Makes a built-in problem, whose variable is "x". A size of 0 means the usual one.</summary>
    public static Problem Builtin(string name, int dimensions = 0, int objectives = 0) =>
        new(Made(zekit_problem_new_builtin(name, Size(dimensions), Size(objectives), out var problem), problem));

    /// <summary>Adds a variable of one value or several, each between finite bounds. Equal bounds fix it.</summary>
    public Problem AddVariable(string name, double lower, double upper, int length = 1) =>
        Then(zekit_problem_add_variable(Handle, name, Size(length), lower, upper));

    /// <summary>Gives each value of a variable bounds of its own.</summary>
    public Problem SetBounds(string name, ReadOnlySpan<double> lower, ReadOnlySpan<double> upper)
    {
        Match(upper.Length, lower.Length);
        fixed (double* least = lower, greatest = upper)
        {
            return Then(zekit_problem_set_bounds(Handle, name, least, greatest, lower.Length));
        }
    }

    /// <summary>Makes a variable take only whole numbers.</summary>
    public Problem SetInteger(string name) => Then(zekit_problem_set_integer(Handle, name));

    /// <summary>Makes the search treat each factor of ten of a positive variable alike.</summary>
    public Problem SetLogScale(string name) => Then(zekit_problem_set_log_scale(Handle, name));

    /// <summary>Adds a constant array that formulas can use by name.</summary>
    public Problem AddData(string name, ReadOnlySpan<double> values)
    {
        fixed (double* data = values)
        {
            return Then(zekit_problem_add_data(Handle, name, data, values.Length));
        }
    }

    /// <summary>Replaces an array by as many other values. Follow it with <see cref="Optimizer.SetProblem"/>.</summary>
    public Problem SetData(string name, ReadOnlySpan<double> values)
    {
        fixed (double* data = values)
        {
            return Then(zekit_problem_set_data(Handle, name, data, values.Length));
        }
    }

    /// <summary>Replaces the points, a row each, that a search evaluates first.</summary>
    public Problem SetStarts(ReadOnlySpan<double> points)
    {
        fixed (double* data = points)
        {
            return Then(zekit_problem_set_starts(Handle, data, points.Length));
        }
    }

    /// <summary>Says which values are better: of one objective, or without an index of all.</summary>
    public Problem SetSense(Sense sense, int? objective = null)
    {
        int maximize = sense == Sense.Max ? 1 : 0;
        return Then(objective is { } index
            ? zekit_problem_set_maximize_objective(Handle, Size(index, nameof(objective)), maximize)
            : zekit_problem_set_maximize(Handle, maximize));
    }

    /// <summary>Adds a constraint as a formula, such as "x[0] + x[1] &lt;= 1".</summary>
    public Problem AddConstraint(string formula) => Then(zekit_problem_add_constraint(Handle, formula));

    /// <summary>Says how many objectives a delegate, a kernel or <see cref="Optimizer.Tell"/> gives for a point.</summary>
    public Problem DeclareObjectives(int count) => Then(zekit_problem_declare_objectives(Handle, Size(count)));

    /// <summary>The same for constraints: first inequalities, met where they are at most 0, then equalities.</summary>
    public Problem DeclareConstraints(int inequalities, int equalities = 0) =>
        Then(zekit_problem_declare_constraints(Handle, Size(inequalities), Size(equalities)));

    /// <summary>Says how far from 0 an equality may be and still count as met.</summary>
    public Problem SetTolerance(double tolerance) => Then(zekit_problem_set_tolerance(Handle, tolerance));

    /// <summary>A row of objectives for each row of points, to the same bits as an optimizer would find.</summary>
    public double[] Evaluate(ReadOnlySpan<double> points, Device? device = null, Precision precision = Precision.F64)
    {
        double[] values = new double[Rows(points.Length, Dimensions) * ObjectiveCount];
        Evaluate(points, values, default, device, precision);
        return values;
    }

    /// <summary>Writes a row of objectives for each point and, unless that span is empty, of all constraints.</summary>
    public void Evaluate(
        ReadOnlySpan<double> points, Span<double> values, Span<double> constraints = default, Device? device = null,
        Precision precision = Precision.F64)
    {
        using var call = new CallScope(Callback);
        DeviceHandle where = Device.HandleOf(device);
        fixed (double* x = points, f = values, g = constraints)
        {
            call.Finish(constraints.IsEmpty
                ? zekit_problem_evaluate(Handle, where, precision.Name(), x, points.Length, f, values.Length)
                : zekit_problem_evaluate_all(
                    Handle, where, precision.Name(), x, points.Length, f, values.Length, g, constraints.Length));
        }
    }

    private (string Name, int Length) VariableAt(nint index)
    {
        using var lease = new Lease(Handle);
        byte* name;
        nint length;
        Check(zekit_problem_variable_info(Handle, index, &name, &length));
        return (Text(name), (int)length);
    }

    private Problem Then(ZekitStatus status)
    {
        Check(status);
        return this;
    }
}

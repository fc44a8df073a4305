using System.Runtime.CompilerServices;

// Each integration that uses the toolkit has a line here.
[assembly: InternalsVisibleTo("UnityMcpNative.Animation")]
[assembly: InternalsVisibleTo("UnityMcpNative.InputSystem")]
[assembly: InternalsVisibleTo("UnityMcpNative.TestRuns")]
[assembly: InternalsVisibleTo("UnityMcpNative.Tools")]
[assembly: InternalsVisibleTo("UnityMcpNative.Ugui")]
[assembly: InternalsVisibleTo("UnityMcpNative.UiToolkit")]
[assembly: InternalsVisibleTo("UnityMcpNative.Navigation")]
[assembly: InternalsVisibleTo("UnityMcpNative.Physics")]
[assembly: InternalsVisibleTo("UnityMcpNative.ProBuilder")]
[assembly: InternalsVisibleTo("UnityMcpNative.Cinemachine")]
[assembly: InternalsVisibleTo("UnityMcpNative.Volumes")]

using System.Runtime.CompilerServices;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]
[assembly: InternalsVisibleTo("UnityMcpNative.Cinemachine")]
[assembly: InternalsVisibleTo("UnityMcpNative.Volumes")]
[assembly: InternalsVisibleTo("UnityMcpNative.UiToolkit")]

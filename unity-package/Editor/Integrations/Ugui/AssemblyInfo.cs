[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

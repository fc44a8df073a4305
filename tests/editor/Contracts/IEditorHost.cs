namespace StandIn
{
    /// <summary>What Unity keeps in native code: the part of the Editor that outlives a domain.</summary>
    public interface IEditorHost
    {
        void WriteLog(string type, string message, string stackTrace);
        string? GetValue(string key);
        void SetValue(string key, string? value);
        void Refresh();
        void RequestCompilation();
        void RequestReload();
        string[] GetAssetPaths();
        PackageRecord[] GetPackages();
        string? AddToManifest(string identifier);
        void RemoveFromManifest(string name);
        AssemblyRecord[] GetAssemblies();
        int[]? GetFoundTokens(string assemblyPath, string search);
        void SetFoundTokens(string assemblyPath, string search, int[] tokens);
        void Quit(int exitCode);
    }
}

#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.PackageManager;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace UnityMcpNative
{
    /// <summary>Captures Unity's compiler settings and the state of the imported files, in the format that the server reads.</summary>
    internal sealed class SettingsSnapshot
    {
        private const int FormatVersion = 1;
        private const string PackagesPrefix = "Packages/";

        private static readonly string[] CompiledEndings = { ".cs", ".dll", ".ruleset", ".globalconfig", ".additionalfile" };
        private static readonly string[] DefinitionEndings = { ".asmdef", ".asmref", "/csc.rsp" };

        /// <summary>Assembly definitions refer to each other by GUID, and a DLL's platforms are import settings.</summary>
        private static readonly string[] EndingsWithSettingsInMeta = { ".asmdef", ".dll" };

        private readonly DateTime compileStart;
        private readonly DateTime definitionsReadAt;
        private readonly string rootPrefix = ProjectFolders.Root.Replace('\\', '/').TrimEnd('/') + "/";
        private readonly Dictionary<string, PackageInfo> packages = PackageInfo.GetAllRegisteredPackages().ToDictionary(package => package.name);

        // The assemblies share a few hundred defines and references, so each is written once and referred to by its index.
        private readonly List<string> words = new List<string>();
        private readonly Dictionary<string, int> wordNumbers = new Dictionary<string, int>();

        public SettingsSnapshot(DateTime compileStart, DateTime definitionsReadAt) =>
            (this.compileStart, this.definitionsReadAt) = (compileStart, definitionsReadAt);

        public static string StampOf(FileInfo file) =>
            FormattableString.Invariant($"{new DateTimeOffset(file.LastWriteTimeUtc).ToUnixTimeMilliseconds()}:{file.Length}");

        /// <summary>Writes as it goes, because the settings of a large project take many megabytes as JSON objects.</summary>
        public void WriteTo(TextWriter text)
        {
            var json = new JsonTextWriter(text);
            json.WriteStartObject();
            Member(json, "format_version").WriteValue(FormatVersion);
            Member(json, "editor_contents").WriteValue(EditorApplication.applicationContentsPath);
            WriteList(Member(json, "packages"), packages.Values, Write);
            WriteList(Member(json, "assemblies"), CompilationPipeline.GetAssemblies(AssembliesType.Editor), Write);
            WriteTexts(Member(json, "words"), words);
            string[] assets = AssetDatabase.GetAllAssetPaths();
            WriteStamps(Member(json, "stamps"), assets);
            WriteDefinitions(Member(json, "definitions"), assets);
            CompileTarget.Describe().WriteTo(Member(json, "target"));
            WriteProfile(Member(json, "build_profile"), OnDiskIfSet(CompileTarget.ProfilePath));
            string playerSettings = Path.Combine(ProjectFolders.Root, "ProjectSettings", "ProjectSettings.asset");
            Member(json, "player_settings").WriteValue(File.Exists(playerSettings) ? File.ReadAllText(playerSettings) : "");
            json.WriteEndObject();
        }

        /// <summary>Writes a member's name, and returns the writer for its value.</summary>
        private static JsonWriter Member(JsonWriter json, string name)
        {
            json.WritePropertyName(name);
            return json;
        }

        private static void WriteList<T>(JsonWriter json, IEnumerable<T>? items, Action<JsonWriter, T> write)
        {
            json.WriteStartArray();
            foreach (T item in items ?? Array.Empty<T>())
                write(json, item);
            json.WriteEndArray();
        }

        private static void WriteTexts(JsonWriter json, IEnumerable<string>? texts) => WriteList(json, texts, (list, text) => list.WriteValue(text));

        private static void WriteProfile(JsonWriter json, string? path)
        {
            if (path is null || !File.Exists(Path.Combine(ProjectFolders.Root, path)))
            {
                json.WriteNull();
                return;
            }

            json.WriteStartObject();
            Member(json, "file").WriteValue(path);
            Member(json, "text").WriteValue(File.ReadAllText(Path.Combine(ProjectFolders.Root, path)));
            json.WriteEndObject();
        }

        private static bool HasEnding(string path, string[] endings)
        {
            foreach (string ending in endings)
            {
                if (path.EndsWith(ending, StringComparison.OrdinalIgnoreCase))
                    return true;
            }

            return false;
        }

        private static bool IsEditable(PackageInfo package) => package.source is PackageSource.Embedded or PackageSource.Local;

        private void WriteStamps(JsonWriter json, string[] assets)
        {
            json.WriteStartObject();
            foreach (string asset in assets)
            {
                if (HasEnding(asset, CompiledEndings) && IsEditable(asset))
                    Member(json, OnDisk(asset)).WriteValue(StampIfCompiled(OnDisk(asset)));
            }

            json.WriteEndObject();
        }

        private void WriteDefinitions(JsonWriter json, string[] assets)
        {
            json.WriteStartObject();
            foreach (string asset in assets)
            {
                if (HasEnding(asset, DefinitionEndings) && IsEditable(asset))
                    WriteHash(json, OnDisk(asset));
                if (HasEnding(asset, EndingsWithSettingsInMeta) && IsEditable(asset))
                    WriteHash(json, OnDisk(asset) + ".meta");
            }

            foreach (PackageInfo package in packages.Values.Where(IsEditable))
                WriteHash(json, OnDisk(package.assetPath + "/package.json"));
            WriteHash(json, "Packages/manifest.json");
            json.WriteEndObject();
        }

        /// <summary>Hashes the content, because Unity does not recompile when only a file's time has changed.</summary>
        private void WriteHash(JsonWriter json, string path)
        {
            string file = Path.Combine(ProjectFolders.Root, path);
            if (Fingerprints.OfFile(file) is not { } hash)
                return;

            // If the file was written after Unity read it, Unity has not seen its content. It gets an empty
            // hash, which matches nothing.
            DateTime written = File.GetLastWriteTimeUtc(file);
            Member(json, path).WriteValue(written > definitionsReadAt && written <= DateTime.UtcNow ? "" : hash);
        }

        /// <summary>
        /// Returns null for a file that was written after the compile began, because the compiler may have read either version.
        /// </summary>
        private string? StampIfCompiled(string path)
        {
            var file = new FileInfo(Path.Combine(ProjectFolders.Root, path));
            return file.Exists && file.LastWriteTimeUtc < compileStart ? StampOf(file) : null;
        }

        private void Write(JsonWriter json, PackageInfo package)
        {
            json.WriteStartObject();
            Member(json, "name").WriteValue(package.name);
            Member(json, "folder").WriteValue(OnDisk(package.assetPath));
            Member(json, "editable").WriteValue(IsEditable(package));
            json.WriteEndObject();
        }

        private void Write(JsonWriter json, Assembly assembly)
        {
            ScriptCompilerOptions options = assembly.compilerOptions;
            json.WriteStartObject();
            Member(json, "name").WriteValue(assembly.name);
            Member(json, "definition").WriteValue(OnDiskIfSet(CompilationPipeline.GetAssemblyDefinitionFilePathFromAssemblyName(assembly.name)));
            Member(json, "editor_only").WriteValue(assembly.flags.HasFlag(AssemblyFlags.EditorAssembly));
            Member(json, "output").WriteValue(OnDisk(assembly.outputPath));
            WritePaths(Member(json, "sources"), assembly.sourceFiles);
            WriteTexts(Member(json, "dependencies"), assembly.assemblyReferences.Select(other => other.name));
            WriteList(Member(json, "define_words"), assembly.defines, WriteNumberOf);
            WriteList(Member(json, "reference_words"), assembly.compiledAssemblyReferences.Select(OnDisk), WriteNumberOf);
            Member(json, "language_version").WriteValue(options.LanguageVersion);
            Member(json, "allow_unsafe").WriteValue(options.AllowUnsafeCode);
            WriteTexts(Member(json, "arguments"), options.AdditionalCompilerArguments);
            WritePaths(Member(json, "response_files"), options.ResponseFiles);
            WritePaths(Member(json, "analyzers"), options.RoslynAnalyzerDllPaths);
#if HAS_ANALYZER_FILES
            WritePaths(Member(json, "additional_files"), options.RoslynAdditionalFilePaths);
            Member(json, "analyzer_config").WriteValue(OnDiskIfSet(options.AnalyzerConfigPath));
#else
            // These releases give their compiler no such files.
            WritePaths(Member(json, "additional_files"), null);
            Member(json, "analyzer_config").WriteNull();
#endif
            Member(json, "ruleset").WriteValue(OnDiskIfSet(options.RoslynAnalyzerRulesetPath));
            json.WriteEndObject();
        }

        private void WriteNumberOf(JsonWriter json, string word)
        {
            if (wordNumbers.TryAdd(word, words.Count))
                words.Add(word);
            json.WriteValue(wordNumbers[word]);
        }

        private bool IsEditable(string asset) =>
            PackageOf(asset) is { } package ? IsEditable(package) : asset.StartsWith("Assets/", StringComparison.Ordinal);

        private PackageInfo? PackageOf(string path) =>
            path.StartsWith(PackagesPrefix, StringComparison.Ordinal) && packages.TryGetValue(path.Split('/')[1], out PackageInfo? package) ? package : null;

        private void WritePaths(JsonWriter json, string[]? paths) => WriteTexts(json, paths?.Select(OnDisk));

        private string? OnDiskIfSet(string? path) => path is null or "" ? null : OnDisk(path);

        /// <summary>
        /// Resolves Packages/name, since only Unity knows where it leads. A path inside the project stays relative, so that it
        /// also works in a copy of the project.
        /// </summary>
        private string OnDisk(string path)
        {
            path = path.Replace('\\', '/');
            if (PackageOf(path) is { } package)
                path = package.resolvedPath.Replace('\\', '/') + path.Remove(0, package.assetPath.Length);
            return path.StartsWith(rootPrefix, StringComparison.Ordinal) ? path.Remove(0, rootPrefix.Length) : path;
        }
    }
}

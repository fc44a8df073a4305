#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.PackageManager;
using UnityEngine;
using static UnityMcpNative.InputActions.ActionsFile;
using Object = UnityEngine.Object;

namespace UnityMcpNative.InputActions
{
    /// <summary>Finds what depends on a map, an action or a control scheme: in saved files, in unsaved objects and in scripts.</summary>
    internal sealed class Uses
    {
        public const int MaxShown = 20;

        private const int MaxWalkedItems = 1000;
        private const RegexOptions Options = RegexOptions.IgnoreCase | RegexOptions.CultureInvariant;

        /// <summary>The opening quote of a name in a script, unless that name is plainly a tag, a layer or an Animator's parameter.</summary>
        private const string Quote = @"(?<!(?:Tag|Layer|Trigger|Bool|Float|ToHash)\(|\btag [=!]= )""";

        private static readonly Regex InputCode = new Regex("InputSystem|PlayerInput|InputAction");

        private readonly string assetPath;

        /// <summary>Ids and references, which copies of the asset share. So they count only beside the asset's GUID, or in a prefab override.</summary>
        private readonly List<string> stored = new List<string>();
        private readonly List<(string Field, string Name)> defaults = new List<(string, string)>();

        /// <summary>These count only in scripts that mention the Input System, since a name such as "Jump" can mean many things.</summary>
        private readonly List<string> inInputCode = new List<string>();
        private readonly List<string> inAnyCode = new List<string>();

        private Uses(ActionsFile file) => assetPath = file.Path;

        public static Uses OfScheme(ActionsFile file, JObject scheme)
        {
            var uses = new Uses(file);
            string name = TextOf(scheme, "name");
            uses.defaults.Add(("m_DefaultControlScheme", name));
            uses.inInputCode.Add($@"{Quote}{Regex.Escape(name)}""|\.{Identifier(name)}Scheme\b");
            return uses;
        }

        /// <param name="action">Null stands for the whole map.</param>
        /// <param name="byIdToo">False leaves out the uses that outlast a rename.</param>
        public static Uses Of(ActionsFile file, ActionMap map, JObject? action, bool byIdToo)
        {
            var uses = new Uses(file);
            string mapName = Regex.Escape(map.Name);
            if (action == null)
            {
                uses.defaults.Add(("m_DefaultActionMap", map.Name));
                uses.inInputCode.Add($@"{Quote}{mapName}[""/]");
                uses.AddId(map.Node, byIdToo);
            }

            Object[] references = AssetDatabase.LoadAllAssetsAtPath(file.Path);
            foreach (JObject each in action == null ? map.Actions : new List<JObject> { action })
            {
                string name = TextOf(each, "name");
                uses.AddId(each, byIdToo);
                uses.inAnyCode.Add($@"(?-i:\.{Identifier(map.Name)}\s*\.{Identifier(name)}\b)");
                if (action != null || byIdToo)
                {
                    uses.inInputCode.Add($@"{Quote}(?:{mapName}/)?{Regex.Escape(name)}""");
                    // PlayerInput sends this message, and the generated class calls a method of the same name.
                    uses.inAnyCode.Add($@"\b(?:void|IEnumerator)\s+On{Identifier(name)}\s*\(");
                }

                // The importer makes two InputActionReferences for an action. The file id of the hidden, older one comes from the name.
                foreach (Object reference in references.Where(reference => reference != null && reference.name == map.FullNameOf(each)))
                {
                    if ((byIdToo || reference.hideFlags.HasFlag(HideFlags.HideInHierarchy)) && AssetDatabase.TryGetGUIDAndLocalFileIdentifier(reference, out string _, out long fileId))
                        uses.stored.Add(FormattableString.Invariant($"fileID: {fileId},"));
                }
            }

            return uses;
        }

        /// <summary>Returns the first place in each file or object. The files are read on another thread, so that the Editor stays usable.</summary>
        public async Task<List<string>> Find()
        {
            string guid = AssetDatabase.AssetPathToGUID(assetPath);
            var files = AssetDatabase.GetAllAssetPaths()
                .Where(path => AssetFiles.ExtensionOf(path) is ".unity" or ".prefab" or ".asset" or ".cs")
                .Where(IsUsersOwn)
                .Select(path => (Path: path, OnDisk: ProjectFolders.OnDisk(path))).ToList();
            (Regex? inInput, Regex? inAny) = (AnyOf(inInputCode), AnyOf(inAnyCode));
            List<string> places = await Task.Run(() => files.Where(file => File.Exists(file.OnDisk)).OrderBy(file => file.Path, StringComparer.Ordinal)
                .Select(file => file.Path.EndsWith(".cs", StringComparison.Ordinal) ? InScript(file.Path, File.ReadAllText(file.OnDisk), inInput, inAny) : InSavedFile(file.Path, file.OnDisk, guid))
                .OfType<string>().ToList());

            IEnumerable<Object> unsaved = Resources.FindObjectsOfTypeAll<MonoBehaviour>().Where(script => script.gameObject.scene.IsValid() && script.gameObject.scene.isDirty)
                .Concat<Object>(Resources.FindObjectsOfTypeAll<ScriptableObject>().Where(asset => EditorUtility.IsPersistent(asset) && EditorUtility.IsDirty(asset)));
            places.AddRange(unsaved.Where(each => FirstUse(LinesOf(each), guid) != null)
                .Select(each => $"the unsaved {each.GetType().Name} of '{(each is Component part ? Resolver.PathOf(part.gameObject) : Resolver.Shortened(each.name))}'"));
            return places;
        }

        /// <summary>Fetched packages, Unity's and this one cannot depend on a project's actions.</summary>
        private static bool IsUsersOwn(string path) => path.StartsWith("Assets/", StringComparison.Ordinal)
            || (ProjectFolders.PackageOf(path) is { source: PackageSource.Embedded or PackageSource.Local, name: not "dev.unitymcp.native" } package && !package.name.StartsWith("com.unity.", StringComparison.Ordinal));

        private static string Identifier(string name) => Regex.Replace(name, @"\W", "");

        private static Regex? AnyOf(List<string> patterns) => patterns.Count == 0 ? null : new Regex(string.Join("|", patterns), Options);

        private static string? InScript(string path, string code, Regex? inInput, Regex? inAny)
        {
            // The importer writes the generated class again.
            if (code.Contains("<auto-generated>") && code.Contains("InputActionCodeGenerator"))
                return null;
            Match? use = new[] { inAny, InputCode.IsMatch(code) ? inInput : null }.Select(pattern => pattern?.Match(code)).FirstOrDefault(match => match is { Success: true });
            return use == null ? null : $"{path}:{code.Take(use.Index).Count(letter => letter == '\n') + 1}";
        }

        /// <summary>Gives an object's texts and references as the lines that its saved file would have.</summary>
        private static IEnumerable<string> LinesOf(Object target)
        {
            using var serialized = new SerializedObject(target);
            SerializedProperty property = serialized.GetIterator();
            for (bool enter = true; property.Next(enter);)
            {
                enter = property.propertyType is SerializedPropertyType.Generic && !(property.isArray && property.arraySize > MaxWalkedItems);
                if (property.propertyType == SerializedPropertyType.String)
                    yield return $"{property.name}: {property.stringValue}";
                else if (property.propertyType == SerializedPropertyType.ObjectReference && property.objectReferenceValue is { } other && other != null && AssetDatabase.TryGetGUIDAndLocalFileIdentifier(other, out string guid, out long fileId))
                    yield return FormattableString.Invariant($"{{fileID: {fileId}, guid: {guid}}}");
            }
        }

        private void AddId(JObject node, bool isWanted)
        {
            if (isWanted && TextOf(node, "id") is { Length: > 0 } id)
                stored.Add(id);
        }

        private string? InSavedFile(string path, string onDisk, string guid)
        {
            using var reader = new StreamReader(onDisk);
            char[] start = new char[5];
            if (new string(start, 0, reader.ReadBlock(start, 0, start.Length)) != "%YAML")
                return path.EndsWith(".asset", StringComparison.Ordinal) ? null : $"{path}, which is binary and could not be searched";

            IEnumerable<string> Lines()
            {
                while (reader.ReadLine() is { } line)
                    yield return line;
            }

            return FirstUse(Lines(), guid) is { } number ? $"{path}:{number}" : null;
        }

        private int? FirstUse(IEnumerable<string> lines, string guid)
        {
            (int number, int? first, bool namesAsset, string previous) = (0, null, false, "");
            foreach (string line in lines)
            {
                number++;
                namesAsset = namesAsset || line.Contains(guid);
                // An override is in the file of the instance, whereas the reference to the asset may be only in the prefab.
                bool isOverride = previous.Contains("propertyPath: ");
                if (stored.Exists(line.Contains) || IsDefault(line, isOverride ? previous : line))
                {
                    first ??= number;
                    namesAsset |= isOverride;
                }

                if (first != null && namesAsset)
                    return first;
                previous = line;
            }

            return null;
        }

        private bool IsDefault(string line, string lineWithField)
        {
            foreach ((string field, string name) in defaults)
            {
                if (!lineWithField.Contains(field))
                    continue;
                // YAML quotes a name with special characters, and escapes those outside ASCII.
                string value = line.Substring(line.IndexOf(':') + 1).Trim();
                string plain = value.StartsWith('"') ? Regex.Replace(value.Trim('"'), @"\\(?:x(?<code>[0-9A-F]{2})|u(?<code>[0-9A-F]{4}))", escape => ((char)Convert.ToInt32(escape.Groups["code"].Value, 16)).ToString())
                    : value.Trim('\'').Replace("''", "'");
                if (Same(plain, name))
                    return true;
            }

            return false;
        }
    }
}

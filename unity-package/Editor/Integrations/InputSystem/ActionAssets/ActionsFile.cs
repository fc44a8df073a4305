#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.InputSystem;

namespace UnityMcpNative.InputActions
{
    /// <summary>
    /// An .inputactions file as JSON. The package's own ToJson is not used, because it drops the keys that its version does not
    /// know, and rewrites values that the edit does not name.
    /// </summary>
    internal sealed class ActionsFile
    {
        private const string Extension = ".inputactions";
        private const int MaxNameChars = 200;

        private readonly JObject root;
        private readonly JToken original;

        /// <summary>This is null for a new file.</summary>
        private readonly string? text;

        private ActionsFile(string path, JObject root, string? text) => (Path, this.root, original, this.text) = (path, root, root.DeepClone(), text);

        public string Path { get; }
        public bool IsChanged => text == null || !JToken.DeepEquals(root, original);
        public List<ActionMap> Maps => ItemsOf(root, "maps").Select(node => new ActionMap(node)).ToList();
        public List<JObject> Schemes => ItemsOf(root, "controlSchemes");

        private string Name => System.IO.Path.GetFileNameWithoutExtension(Path);

        public static ActionsFile New(string path)
        {
            path = AssetFiles.PathForNew(path, Extension);
            AssetFiles.RequireFree(path);
            var root = new JObject { ["name"] = System.IO.Path.GetFileNameWithoutExtension(path), ["maps"] = new JArray(), ["controlSchemes"] = new JArray() };
            return new ActionsFile(path, root, null);
        }

        public static ActionsFile Open(string address)
        {
            string path = Resolver.ExistingPath(address);
            if (!path.EndsWith(Extension, StringComparison.OrdinalIgnoreCase))
                throw new ToolException("bad_extension", $"'{path}' is not an {Extension} file.");

            string text = TextFiles.Read(path);
            JObject root = Parse(path, text);
            bool isShortForm = ItemsOf(root, "actions").Count > 0 || ItemsOf(root, "maps").SelectMany(map => ItemsOf(map, "actions")).Any(action => ItemsOf(action, "bindings").Count > 0);
            return isShortForm
                ? throw new ToolException("unsupported_type", $"'{path}' is in the short form, with actions outside maps or bindings inside actions. Save it once in Unity's Input Actions editor, and call again.")
                : new ActionsFile(path, root, text);
        }

        public static ActionsFile OpenToEdit(string address)
        {
            ActionsFile file = Open(address);
            file.RequireEditable();
            // The references to its actions are read from the imported asset.
            OutsideChanges.CatchUp(file.Path);
            return Open(file.Path);
        }

        public static List<JObject> ItemsOf(JObject owner, string key) => (owner[key] as JArray)?.OfType<JObject>().ToList() ?? new List<JObject>();

        public static JObject Append(JObject owner, string key, JObject item)
        {
            if (owner[key] is not JArray list)
                owner[key] = list = new JArray();
            list.Add(item);
            return item;
        }

        public static string TextOf(JObject node, string key) => (node[key] as JValue)?.Value as string ?? "";

        /// <summary>The Input System ignores letter case in all names.</summary>
        public static bool Same(string one, string other) => one.Equals(other, StringComparison.OrdinalIgnoreCase);

        public static JObject? Named(IEnumerable<JObject> nodes, string name) => nodes.OrderBy(node => TextOf(node, "name") != name).FirstOrDefault(node => Same(TextOf(node, "name"), name));

        public static string CheckedName(string name) => name.Length is > 0 and <= MaxNameChars && name == name.Trim() && !name.Any(letter => letter is '/' or ';' || char.IsControl(letter)) ? name
            : throw Refusals.Invalid($"'{Texts.Shortened(name, MaxNameChars)}' cannot be a name. Use 1 to {MaxNameChars} characters, with no '/' or ';' and no space at either end.");

        public static void SetName(JObject node, string name, IEnumerable<JObject> siblings)
        {
            if (Named(siblings.Where(sibling => sibling != node), CheckedName(name)) != null)
                throw new ToolException("already_exists", $"The name '{name}' is taken. Choose another.");
            node["name"] = name;
        }

        public ActionMap AddMap(string name) =>
            new ActionMap(Append(root, "maps", new JObject { ["name"] = CheckedName(name), ["id"] = Guid.NewGuid().ToString(), ["actions"] = new JArray(), ["bindings"] = new JArray() }));

        public JObject AddScheme(string name) => Append(root, "controlSchemes", new JObject { ["name"] = CheckedName(name), ["bindingGroup"] = name, ["devices"] = new JArray() });

        /// <summary>Finds "Map", which has no action, or "Map/Action".</summary>
        public (ActionMap Map, JObject? Action) Find(string target)
        {
            foreach (ActionMap map in Maps)
            {
                if (Same(map.Name, target))
                    return (map, null);
                if (target.StartsWith(map.Name + "/", StringComparison.OrdinalIgnoreCase) && Named(map.Actions, target.Substring(map.Name.Length + 1)) is { } action)
                    return (map, action);
            }

            throw Missing("map or action", target, Maps.SelectMany(map => map.Actions.Select(map.FullNameOf).Prepend(map.Name)));
        }

        public JObject FindScheme(string name) => Named(Schemes, name) ?? throw Missing("control scheme", name, Schemes.Select(scheme => TextOf(scheme, "name")));

        /// <summary>The start of an id is enough.</summary>
        public JObject FindBinding(string id)
        {
            List<JObject> found = Maps.SelectMany(map => map.Bindings)
                .Where(binding => id.Length >= Outline.IdChars && TextOf(binding, "id").StartsWith(id, StringComparison.OrdinalIgnoreCase)).ToList();
            return found.Count == 1 ? found[0]
                : found.Count == 0 ? throw new ToolException("not_found", $"'{Path}' has no binding with the id '{Resolver.Shortened(id)}'. The action get lists the ids.")
                : throw new ToolException("ambiguous", $"Several bindings have an id that starts with '{id}'. Give the whole id from the file.");
        }

        public SuccessResponse Save(string message, object data)
        {
            if (!IsChanged)
                return new SuccessResponse($"'{Path}' already is as described, so nothing was changed.", data);
            RequireEditable();
            // Other calls and programs can run while the uses are searched for.
            if (text != null && TextFiles.Read(Path) != text)
                throw new ToolException("asset_conflict", $"'{Path}' changed during this call, so nothing was written. Call again.");

            return Backups.KeepThen(Path, () => Transaction.Run("Edit Input Actions", transaction =>
            {
                if (text == null)
                {
                    AssetFiles.CreateFolder(AssetFiles.FolderOf(Path), transaction);
                    AssetFiles.DeleteOnRollback(Path, transaction);
                }

                byte[]? before = text == null ? null : File.ReadAllBytes(ProjectFolders.OnDisk(Path));
                TextFiles.Write(Path, Serialize());
                if (before != null)
                    transaction.OnRollback(() => Restore(before));
                Import();
                // The importer reports a file that it rejects only in the Console.
                if (AssetDatabase.LoadAssetAtPath<InputActionAsset>(Path) == null)
                    throw AssetFiles.Failure($"import '{Path}', so nothing was changed");

                transaction.NotUndoable(text == null ? "the new file" : "changes to this file");
                return new SuccessResponse(message, data);
            }));
        }

        private static JObject Parse(string path, string text)
        {
            try
            {
                // Unity's parser takes no comments, and they would not be written back.
                using var reader = new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None, MaxDepth = 64 };
                var root = JObject.Load(reader, new JsonLoadSettings { LineInfoHandling = LineInfoHandling.Ignore, DuplicatePropertyNameHandling = DuplicatePropertyNameHandling.Error });
                return reader.Read() ? throw new JsonReaderException("There is more text after the JSON.") : root;
            }
            catch (JsonException failure)
            {
                throw new ToolException("load_failed", $"'{path}' is not valid JSON. Mend the file, and any merge conflict in it, and call again. {failure.Message}");
            }
        }

        private void Import()
        {
            AssetDatabase.ImportAsset(Path, ImportAssetOptions.ForceUpdate | ImportAssetOptions.ForceSynchronousImport);
            FileStamps.Note(Path);
        }

        private void Restore(byte[] content)
        {
            AtomicFile.Write(ProjectFolders.OnDisk(Path), content);
            Import();
        }

        private ToolException Missing(string kind, string name, IEnumerable<string> known) =>
            new ToolException("not_found", $"'{Path}' has no {kind} '{Resolver.Shortened(name)}'.{Suggestions.Offer(Suggestions.Nearest(name, known))}");

        private void RequireEditable()
        {
            AssetFiles.RequireWritable(Path);
            if (EditorApplication.isPlaying)
                throw new ToolException("play_mode", "Importing input actions would replace those that the game is using. Stop playing with manage_editor, and call again.");
            // The window keeps its own copy, which its next save would write over the file. Only its title shows that publicly.
            if (Resources.FindObjectsOfTypeAll<EditorWindow>().Any(window => window.titleContent.text.StartsWith($"(*) {Name} (Input Actions", StringComparison.Ordinal)))
                throw new ToolException("unsaved_changes", $"The Input Actions editor has unsaved changes to '{Name}'. Ask the user to save or close that window, and call again.");
        }

        /// <summary>Uses Unity's layout with the file's own indentation. <see cref="TextFiles"/> keeps the encoding and the line ends.</summary>
        private string Serialize()
        {
            string indent = Regex.Match(text ?? "", @"(?<=\n)[ \t]+") is { Success: true } first ? first.Value : "    ";
            using var written = new StringWriter { NewLine = "\n" };
            using var writer = new JsonTextWriter(written) { Formatting = Formatting.Indented, IndentChar = indent[0], Indentation = indent.Length };
            root.WriteTo(writer);
            return written + text?.Substring(text.TrimEnd().Length);
        }
    }
}

#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    [McpForUnityTool(
        "manage_scriptable_object",
        Description = "Create or change a ScriptableObject asset, and save it. To read one, use manage_properties.",
        Group = "scripting_ext",
        Listed = false)]
    internal static class ManageScriptableObject
    {
        private const string PatchSyntax = "an object with path and value, and perhaps op: set or array_resize";

        [ToolAction("create")]
        public static SuccessResponse Create(
            [ToolParameter("The name of the ScriptableObject class.")] string type_name,
            [ToolParameter("The folder for the asset. It is made if it is missing.")] string folder_path,
            [ToolParameter("The name of the asset's file.")] string asset_name,
            [ToolParameter("If an asset of that class is at the path, reset it and keep its GUID.")] bool overwrite = false,
            [ToolParameter("Changes that are applied in order, all or none. Each is {path, value}. With op: array_resize, value is the new size.", ShownAs = typeof(JObject[]))] JToken? patches = null)
        {
            List<JProperty> values = ValuesIn(patches);
            Type type = Resolver.Type(type_name, typeof(ScriptableObject));
            if (type.IsAbstract || type.ContainsGenericParameters || type == typeof(ScriptableObject) || typeof(EditorWindow).IsAssignableFrom(type) || typeof(Editor).IsAssignableFrom(type))
                throw new ToolException("wrong_type", $"A {type.Name} cannot be an asset. Give a class that derives from ScriptableObject and is neither abstract, generic nor part of the Editor's interface.");
            if (asset_name.Length == 0 || asset_name.IndexOfAny(new[] { '/', '\\' }) >= 0)
                throw new ToolException("bad_path", "asset_name must be a file name without folders. Put its folders in folder_path.");

            string path = AssetFiles.PathForNew($"{folder_path}/{asset_name}", ".asset");
            bool replaces = overwrite && AssetFiles.IsOnDisk(path);
            return Transaction.Run($"Create {type.Name}", transaction =>
            {
                string? copy = replaces ? Backups.Keep(path) : null;
                ScriptableObject asset = replaces ? Reset(path, type, transaction) : ScriptableObject.CreateInstance(type);
                if (!replaces)
                    AssetFiles.Create(asset, path, transaction);

                // Unity ties an asset to its class through the script's file name. Without that, it would load as a missing script.
                if (MonoScript.FromScriptableObject(asset) == null)
                    throw new ToolException("no_script", $"Unity finds no script for {type.Name}. Put the class in a file of its own, named {type.Name}.cs.");

                JObject readBack = Properties.Write(asset, values, transaction);
                AssetFiles.Save(asset);
                return Backups.AddTo(Reply(replaces ? "Replaced" : "Created", asset, readBack), copy);
            });
        }

        [ToolAction("modify")]
        public static SuccessResponse Modify(
            [ToolParameter("The asset's path or GUID.", ShownAs = typeof(string))] JToken target,
            JToken? patches = null,
            [ToolParameter("Show the result, but keep no change.")] bool dry_run = false)
        {
            List<JProperty> values = ValuesIn(patches);
            if (values.Count == 0)
                throw new ToolException("invalid_argument", $"Give patches, each {PatchSyntax}.");

            Object asset = Resolver.Reference(Values.Unquoted(target), typeof(ScriptableObject)) ?? throw Values.Invalid("target", target, "an asset's path or GUID");
            return dry_run
                ? TryOut(asset, values)
                : Transaction.Run($"Modify {asset.name}", transaction => Reply("Changed", asset, StoredProperties.Write(asset, values, transaction)));
        }

        /// <summary>Resets the asset in place. That keeps its file and its GUID, which all references to the asset use.</summary>
        private static ScriptableObject Reset(string path, Type type, Transaction transaction)
        {
            Object existing = StoredProperties.ReadyToWrite(Resolver.Asset<Object>(path));
            if (existing.GetType() != type)
                throw new ToolException("wrong_type", $"'{path}' is a {existing.GetType().Name}. To put a {type.Name} there, delete it first with manage_asset.");

            ScriptableObject fresh = ScriptableObject.CreateInstance(type);
            fresh.name = existing.name;
            transaction.Record(existing);
            EditorUtility.CopySerialized(fresh, existing);
            Object.DestroyImmediate(fresh);
            return (ScriptableObject)existing;
        }

        /// <summary>Makes the change and rolls it back, because that is the only way to see what OnValidate does with it.</summary>
        private static SuccessResponse TryOut(Object asset, List<JProperty> patches)
        {
            bool wasDirty = EditorUtility.IsDirty(EditorUtility.IsPersistent(asset) ? StoredProperties.ReadyToWrite(asset) : asset);
            JObject? readBack = null;
            try
            {
                return Transaction.Run($"Modify {asset.name}", transaction =>
                {
                    readBack = Properties.Write(asset, patches, transaction);
                    throw new OperationCanceledException();
                });
            }
            catch (OperationCanceledException) when (readBack != null)
            {
                return Reply("Changed nothing. The patches would give these values to", asset, readBack);
            }
            finally
            {
                if (!wasDirty)
                    EditorUtility.ClearDirty(asset);
            }
        }

        private static SuccessResponse Reply(string what, Object asset, JObject readBack)
        {
            string path = AssetDatabase.GetAssetPath(asset);
            return new SuccessResponse($"{what} '{path}'.", new
            {
                path,
                guid = AssetFiles.GuidOf(path),
                instanceID = ObjectIds.Of(asset),
                typeName = asset.GetType().FullName,
                properties = readBack,
            });
        }

        private static List<JProperty> ValuesIn(JToken? patches) => patches is null ? new List<JProperty>() : Values.Items(patches, nameof(patches)).Select(Patch).ToList();

        private static JProperty Patch(JToken patch, int index)
        {
            ToolException Refusal() => Values.Invalid($"patches[{index}]", patch, PatchSyntax);
            ILookup<string, JToken> parts = (patch as JObject ?? throw Refusal()).Properties()
                .ToLookup(part => Names.Bare(part.Name) switch { "PROPERTYPATH" => "PATH", "REF" => "VALUE", var name => name }, part => part.Value);
            if (parts.Any(part => part.Key is not ("PATH" or "VALUE" or "OP") || part.Count() > 1) || !parts.Contains("PATH") || !parts.Contains("VALUE"))
                throw Refusal();

            string path = Values.To<string>(parts["PATH"].Single(), $"patches[{index}].path");
            return Values.To<string>(parts["OP"].FirstOrDefault() ?? "set", $"patches[{index}].op") switch
            {
                "set" => new JProperty(path, parts["VALUE"].Single()),
                "array_resize" => new JProperty(path.EndsWith(".Array.size", StringComparison.Ordinal) ? path : path + ".Array.size", parts["VALUE"].Single()),
                _ => throw Refusal(),
            };
        }
    }
}

#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>Writes the properties of an object that has its own file, such as an asset, an importer or project settings.</summary>
    internal static class StoredProperties
    {
        private const string SettingsFolder = "ProjectSettings/";
        private const string Extension = ".asset";

        public static bool IsSettingsPath(string path) => path.StartsWith(SettingsFolder, StringComparison.OrdinalIgnoreCase);

        /// <summary>Returns the object in a settings file, such as ProjectSettings/TimeManager.asset.</summary>
        public static Object Settings(string path)
        {
            string name = path.Substring(SettingsFolder.Length);
            name = name.EndsWith(Extension, StringComparison.OrdinalIgnoreCase) ? name.Substring(0, name.Length - Extension.Length) : name;
            if (name.Length > 0 && name.All(char.IsLetterOrDigit) && AssetDatabase.LoadAllAssetsAtPath(SettingsFolder + name + Extension).FirstOrDefault(each => each != null) is { } found)
                return found;

            string folder = Path.Combine(ProjectFolders.Root, SettingsFolder);
            IEnumerable<string> files = Directory.Exists(folder) ? Directory.GetFiles(folder, "*" + Extension).Select(file => SettingsFolder + Path.GetFileName(file)) : Array.Empty<string>();
            throw new ToolException("not_found", $"Unity has no settings object at '{Resolver.Shortened(path)}'. data.candidates lists the files.", new { candidates = files.OrderBy(file => file).Take(100).ToList() });
        }

        /// <summary>
        /// Writes the values, saves or reimports the file, and returns what the object then holds. An object
        /// without a file is only changed in memory.
        /// </summary>
        public static JObject Write(Object target, IEnumerable<JProperty> values, Transaction transaction, bool allowsLoss = false)
        {
            if (target is AssetImporter importer)
                return Import(importer, values, transaction);

            string path = AssetDatabase.GetAssetPath(target);
            if (IsSettingsPath(path))
                return WriteSettings(target, path, values, transaction, allowsLoss);
            if (!EditorUtility.IsPersistent(target))
                return WriteInMemory(target, values, transaction);

            target = ReadyToWrite(target);
            AssetFiles.StayCleanOnRollback(target, transaction);
            JObject readBack = WriteInMemory(target, values, transaction);
            AssetFiles.Save(target);
            return readBack;
        }

        /// <summary>Refuses an asset whose change would not last, and loads any changes that another program made to its file.</summary>
        public static T ReadyToWrite<T>(T asset) where T : Object
        {
            string path = AssetDatabase.GetAssetPath(asset);
            AssetFiles.RequireWritable(path);
            if (asset is GameObject or Component)
                throw new ToolException("wrong_type", $"'{asset.name}' is part of '{path}'. Change a prefab with manage_prefabs modify_contents, and a model through its importer.");
            if (!AssetDatabase.IsNativeAsset(asset))
                throw new ToolException("wrong_type", $"Unity regenerates '{path}' at each import, so a change to it would not last. Use manage_properties with importer: true for its import settings.");

            return OutsideChanges.CatchUp(asset);
        }

        private static JObject WriteInMemory(Object target, IEnumerable<JProperty> values, Transaction transaction) =>
            target is Material material ? MaterialInspector.Write(material, values, transaction) : Properties.Write(target, values, transaction);

        private static JObject Import(AssetImporter importer, IEnumerable<JProperty> values, Transaction transaction)
        {
            string path = importer.assetPath;
            AssetFiles.RequireWritable(path + ".meta");
            SpriteEditor.RequireApplied(path);
            importer = OutsideChanges.CatchUp(importer);
            JObject written = Properties.Write(importer, values, transaction);
            SpriteImports.ChooseMode(importer, written);
            transaction.NotUndoable("the import");
            Undo.FlushUndoRecordObjects();
            EditorUtility.SetDirty(importer);
            FileStamps.BeforeSaveByTool(path + ".meta");
            importer.SaveAndReimport();

            // An AssetPostprocessor may have overruled the settings.
            return Properties.ReadAgain(AssetImporter.GetAtPath(path) ?? throw AssetFiles.Failure($"import '{path}'"), written);
        }

        private static JObject WriteSettings(Object settings, string path, IEnumerable<JProperty> values, Transaction transaction, bool allowsLoss)
        {
            AssetFiles.RequireUnlocked(path);
            settings = OutsideChanges.CatchUp(settings);
            JObject readBack = path.Equals(TagManagerProperties.SettingsPath, StringComparison.OrdinalIgnoreCase)
                ? TagManagerProperties.Write(settings, values, transaction, allowsLoss)
                : Properties.Write(settings, values, transaction);
            Undo.FlushUndoRecordObjects();
            AssetFiles.SaveIfDirty(settings);
            return readBack;
        }
    }
}

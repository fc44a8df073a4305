using System.IO;
using System.Linq;
using System.Text;
using Newtonsoft.Json.Linq;
using StandIn;
using UnityEngine;

namespace UnityEditor
{
    /// <summary>An asset's import settings, which its .meta file stores.</summary>
    public class AssetImporter : Object
    {
        [SerializeField]
        private string m_UserData = "";

        internal AssetImporter() { }

        public string assetPath => AssetIndex.All.First(entry => entry.ImporterId == Alive(Id)).Path;
        public string userData { get => Alive(m_UserData); set => Change(ref m_UserData, value); }

        public static AssetImporter? GetAtPath(string path) => AssetIndex.At(path) is { } entry ? Of(entry) : null;

        public void SaveAndReimport() => AssetDatabase.ImportAsset(assetPath);

        internal static AssetImporter Of(AssetEntry entry)
        {
            if (entry.ImporterId == 0)
            {
                entry.ImporterId = Objects.Create(entry.Extension == ".png" ? typeof(TextureImporter) : typeof(AssetImporter)).Id;
                Persistence.Set(entry.ImporterId, entry.Guid, 1);
                Reread(entry);
            }

            return (AssetImporter)Objects.Find(entry.ImporterId)!;
        }

        internal static void Reread(AssetEntry entry)
        {
            if (Objects.Find(entry.ImporterId) is not AssetImporter importer || !File.Exists(MetaOf(entry)))
                return;

            JToken? stored = Yaml.Parse(File.ReadAllLines(MetaOf(entry)))[importer.Section];
            Serializer.Write(importer, new JObject(importer.Settings.Select(each => new JProperty(each.Name, stored?[KeyOf(each)] ?? each.Value))));
            EditorUtility.ClearDirty(importer);
        }

        internal static bool SaveIfDirty(AssetEntry entry)
        {
            if (Objects.Find(entry.ImporterId) is not AssetImporter importer || !EditorUtility.IsDirty(importer))
                return false;

            JObject meta = Yaml.Parse(File.ReadAllLines(MetaOf(entry)));
            meta[importer.Section] = new JObject(importer.Settings.Select(each => new JProperty(KeyOf(each), each.Value)));
            var text = new StringBuilder();
            Yaml.Write(text, meta);
            File.WriteAllText(MetaOf(entry), text.ToString());
            EditorUtility.ClearDirty(importer);
            return true;
        }

        private protected void Change<T>(ref T field, T value)
        {
            field = Alive(value);
            EditorUtility.SetDirty(this);
        }

        private string Section => this is TextureImporter ? nameof(TextureImporter) : "DefaultImporter";

        private JProperty[] Settings => Serializer.Read(this).Properties().Where(each => each.Name is not ("m_Name" or "m_ObjectHideFlags")).ToArray();

        private static string MetaOf(AssetEntry entry) => AssetIndex.DiskPath(entry.Path) + ".meta";

        private static string KeyOf(JProperty field) => char.ToLowerInvariant(field.Name[2]) + field.Name.Substring(3);
    }
}

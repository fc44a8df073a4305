using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>Any set of objects as a file of YAML documents: a scene, a prefab or another asset.</summary>
    internal static class ObjectFile
    {
        private const string Header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
        private const string MissingScript = "Missing ";

        private static readonly System.Random FileIds = new System.Random();

        private static readonly Dictionary<string, int> ClassIds = new Dictionary<string, int>
        {
            ["GameObject"] = 1,
            ["Transform"] = 4,
            ["Camera"] = 20,
            ["Material"] = 21,
            ["MeshRenderer"] = 23,
            ["Texture2D"] = 28,
            ["MeshFilter"] = 33,
            ["Mesh"] = 43,
            ["QualitySettings"] = 47,
            ["Shader"] = 48,
            ["TextAsset"] = 49,
            ["Rigidbody"] = 54,
            ["MeshCollider"] = 64,
            ["BoxCollider"] = 65,
            ["TagManager"] = 78,
            ["AudioListener"] = 81,
            ["AudioSource"] = 82,
            ["AudioClip"] = 83,
            ["AnimationClip"] = 74,
            ["AnimatorController"] = 91,
            ["Animator"] = 95,
            ["Animation"] = 111,
            ["BlendTree"] = 206,
            ["AnimatorStateTransition"] = 1101,
            ["AnimatorState"] = 1102,
            ["AnimatorStateMachine"] = 1107,
            ["TrailRenderer"] = 96,
            ["RenderSettings"] = 104,
            ["Light"] = 108,
            ["MonoBehaviour"] = 114,
            ["MonoScript"] = 115,
            ["LineRenderer"] = 120,
            ["PhysicMaterial"] = 134,
            ["PhysicsMaterial"] = 134,
            ["Rigidbody2D"] = 50,
            ["CircleCollider2D"] = 58,
            ["BoxCollider2D"] = 61,
            ["PhysicsMaterial2D"] = 62,
            ["HingeJoint"] = 59,
            ["FixedJoint"] = 138,
            ["SpringJoint"] = 145,
            ["HingeJoint2D"] = 233,
            ["NavMeshData"] = 238,
            ["SphereCollider"] = 135,
            ["CapsuleCollider"] = 136,
            ["ParticleSystem"] = 198,
            ["ParticleSystemRenderer"] = 199,
            ["Sprite"] = 213,
            ["CanvasRenderer"] = 222,
            ["RectTransform"] = 224,
            ["CanvasGroup"] = 225,
            ["PrefabInstance"] = 1001,
            ["DefaultAsset"] = 1029,
            ["SceneAsset"] = 1029,
            ["ReflectionProbe"] = 215,
            ["LightProbeGroup"] = 220,
            ["LightingSettings"] = 850595691,
            ["Grid"] = 156049354,
            ["Tilemap"] = 1839735485,
            ["TilemapRenderer"] = 483693784,
            ["VisualEffect"] = 2083052967,
        };

        private static readonly ILookup<string, Type> BuiltInTypes = new[] { typeof(Object).Assembly, typeof(ObjectFile).Assembly }
            .SelectMany(assembly => assembly.GetTypes()).Where(type => type.IsSubclassOf(typeof(Object))).ToLookup(type => type.Name);

        /// <summary>The file id of an asset's main object.</summary>
        public static long MainIdOf(Type type) => ClassIds.GetValueOrDefault(ClassOf(type), 1) * 100_000L;

        public static long NewFileId() => ((long)FileIds.Next(1, int.MaxValue) << 32) | (uint)FileIds.Next();

        /// <summary>Does not import the file.</summary>
        public static void Write(string path, IEnumerable<Object> objects, Dictionary<int, long> fileIds) =>
            File.WriteAllText(AssetIndex.DiskPath(path), TextOf(path.EndsWith(".unity", StringComparison.Ordinal) ? WithLooseObjects(objects) : objects, fileIds));

        /// <summary>Adds to <paramref name="fileIds"/> the objects that it lacks. A reference to an object that is neither here nor an asset is lost.</summary>
        public static string TextOf(IEnumerable<Object> objects, Dictionary<int, long> fileIds)
        {
            List<ObjectState> states = objects.Where(each => each.IsAlive || Objects.Orphans.ContainsKey(each.Id)).SelectMany(PrefabDocuments.Fold).ToList();
            var here = new Dictionary<int, long>();
            foreach (ObjectState state in states)
                here[state.Id] = fileIds[state.Id] = fileIds.TryGetValue(state.Id, out long known) ? known : NewFileId();

            var text = new StringBuilder(Header);
            foreach (ObjectState state in states)
            {
                Type? type = Objects.Find(state.Id)?.GetType();
                string unityClass = type is null ? nameof(MonoBehaviour) : ClassOf(type);
                var data = (JObject)state.Data.DeepClone();
                foreach (JObject reference in References(data, "instanceID"))
                    reference.Replace(Stored((int)reference["instanceID"]!, here));
                if (type == typeof(GameObject) && !PrefabDocuments.IsStripped(state))
                    data["m_Component"] = new JArray(data["m_Component"]!.Select(each => new JObject { ["component"] = each }));
                FileShapes.ToFile(data);
                foreach (JObject pair in MaterialProperties(data))
                    pair.Replace(new JObject { [(string)pair["first"]!] = pair["second"] });
                if (data["m_SourcePrefab"]?["guid"] is not null && type == typeof(PrefabInstance))
                    data["m_SourcePrefab"]!["fileID"] = PrefabDocuments.AssetFileId;
                if (unityClass == nameof(MonoBehaviour))
                    NameScript(data, type, state.Type);
                text.Append(FormattableString.Invariant($"--- !u!{ClassIds.GetValueOrDefault(unityClass)} &{here[state.Id]}{(PrefabDocuments.IsStripped(state) ? " stripped" : "")}\n"));
                Yaml.Write(text, new JObject { [unityClass] = data });
            }

            return text.ToString();
        }

        /// <summary>New objects by their file ids, in the file's order. They belong to no asset and no scene.</summary>
        public static Dictionary<long, Object> Read(string path) => Read(path, _ => Objects.NewId());

        /// <summary>Skips classes that the stand-in lacks. The objects exist before any reference is followed, since assets can refer to each other.</summary>
        public static Dictionary<long, Object> Read(string path, Func<long, int> idOf)
        {
            List<(long FileId, ObjectState State)> documents = Documents(File.ReadAllText(AssetIndex.DiskPath(path))).ToList();
            var here = new Dictionary<long, int>();
            foreach (var (fileId, state) in documents)
                here[fileId] = state.Id = idOf(fileId);
            Objects.Restore(documents.ConvertAll(each => new ObjectState { Id = each.State.Id, Type = each.State.Type }));

            foreach (JObject reference in documents.SelectMany(each => References(each.State.Data, "fileID")))
            {
                long fileId = (long)reference["fileID"]!;
                int id = reference["guid"] is { } guid ? AssetObjects.IdOf((string)guid!, fileId) : here.GetValueOrDefault(fileId);
                reference.Replace(new JObject { ["instanceID"] = id });
            }

            Objects.Restore(documents.ConvertAll(each => each.State));
            PrefabDocuments.Unfold(documents, here, idOf);
            return here.ToDictionary(each => each.Key, each => Objects.WrapperOf(each.Value)!);
        }

        private static string ClassOf(Type type) =>
            typeof(MonoBehaviour).IsAssignableFrom(type) || typeof(ScriptableObject).IsAssignableFrom(type) ? nameof(MonoBehaviour) : type.Name;

        private static List<JObject> References(JObject data, string key) => data.Descendants().OfType<JObject>().Where(each => each.ContainsKey(key)).ToList();

        /// <summary>In memory each is a pair of first and second. A .mat file has it as one entry, such as <c>- _Metallic: 0</c>.</summary>
        private static List<JObject> MaterialProperties(JObject data) => data.SelectTokens("m_SavedProperties.*[*]").OfType<JObject>().ToList();

        /// <summary>A scene also holds the materials and ScriptableObjects that it uses and that are no assets.</summary>
        private static List<Object> WithLooseObjects(IEnumerable<Object> objects)
        {
            List<Object> all = objects.ToList();
            var seen = new HashSet<Object>(all);
            for (int index = 0; index < all.Count; index++)
            {
                all.AddRange(References(Objects.Capture(all[index]).Data, "instanceID").Select(each => Objects.Find((int)each["instanceID"]!)!)
                    .Where(each => each is Material or ScriptableObject && !Persistence.Has(each) && seen.Add(each)));
            }

            return all;
        }

        private static JObject Stored(int id, Dictionary<int, long> here) =>
            here.TryGetValue(id, out long fileId) || Persistence.Of(id) is not { } location ? new JObject { ["fileID"] = fileId } : External(location.Guid, location.FileId);

        private static JObject External(string guid, long fileId) => new JObject
        {
            ["fileID"] = fileId,
            ["guid"] = guid,
            ["type"] = BuiltInAssets.Paths.ContainsKey(guid) ? 0 : AssetIndex.WithGuid(guid) is { IsNative: true } ? 2 : 3,
        };

        private static void NameScript(JObject data, Type? type, string typeName)
        {
            bool wasMissing = typeName.StartsWith(MissingScript, StringComparison.Ordinal);
            string? guid = wasMissing ? typeName.Substring(MissingScript.Length) : type is null ? null : MonoScript.FileOf(type)?.Guid;
            data["m_Script"] = string.IsNullOrEmpty(guid) ? new JObject { ["fileID"] = 0 } : External(guid!, MainIdOf(typeof(MonoScript)));
            data["m_EditorClassIdentifier"] = guid is null ? typeName.Replace(" ", "::") : "";
        }

        private static string ScriptOf(JObject data)
        {
            string? guid = (string?)data["m_Script"]?["guid"];
            string identifier = (string?)data["m_EditorClassIdentifier"] ?? "";
            data.Remove("m_Script");
            return guid is null && identifier.Length > 0 ? identifier.Replace("::", " ")
                : AssetIndex.WithGuid(guid ?? "") is { } script && MonoScript.ClassIn(script.Path) is { } type ? Serializer.NameOf(type)
                : MissingScript + guid;
        }

        private static IEnumerable<(long, ObjectState)> Documents(string text)
        {
            if (!text.StartsWith("%YAML", StringComparison.Ordinal))
                throw new InvalidDataException("The file is not in Unity's text format.");

            string[] parts = Regex.Split(text, @"^--- !u!\d+ &(-?\d+).*$", RegexOptions.Multiline);
            for (int index = 1; index < parts.Length; index += 2)
            {
                if (Yaml.Parse(parts[index + 1].Split('\n')).First is not JProperty { Value: JObject data } document)
                    continue;
                if (document.Name == nameof(GameObject) && data["m_Component"] is JArray components)
                    data["m_Component"] = new JArray(components.Select(each => each["component"]));
                FileShapes.FromFile(data);
                foreach (JObject entry in MaterialProperties(data).Where(entry => entry.Count == 1))
                    entry.Replace(new JObject { ["first"] = entry.Properties().Single().Name, ["second"] = entry.Properties().Single().Value });

                string? type = document.Name == nameof(MonoBehaviour) ? ScriptOf(data) : BuiltInTypes[document.Name].Select(Serializer.NameOf).FirstOrDefault();
                if (type != null)
                    yield return (long.Parse(parts[index], CultureInfo.InvariantCulture), new ObjectState { Type = type, Data = data });
            }
        }
    }
}

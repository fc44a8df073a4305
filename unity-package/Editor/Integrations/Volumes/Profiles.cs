#nullable enable
using System;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using UnityMcpNative.Tools;

namespace UnityMcpNative.Volumes
{
    /// <summary>Finds, makes and saves volume profiles. A profile is an asset, or is stored in the scene of its volume.</summary>
    internal static class Profiles
    {
        private const string Extension = ".asset";

        [ToolAction(typeof(ManageGraphics), "volume_create_profile")]
        public static SuccessResponse CreateProfile(string path) => Transaction.Run("Create Volume Profile", transaction =>
        {
            string made = AssetDatabase.GetAssetPath(Create(AssetFiles.PathForNew(path, Extension), transaction));
            return new SuccessResponse($"Created '{made}'.", AssetRecords.Of(made));
        });

        public static VolumeProfile LoadOrCreate(string given, Transaction transaction)
        {
            // An existing profile may be in a package that cannot be written to.
            string readable = Resolver.ReadablePath(given);
            string existing = readable.EndsWith(Extension, StringComparison.OrdinalIgnoreCase) ? readable : readable + Extension;
            return AssetFiles.IsKnown(existing) || AssetFiles.IsOnDisk(existing) ? Resolver.Asset<VolumeProfile>(existing) : Create(AssetFiles.PathForNew(given, Extension), transaction);
        }

        public static VolumeProfile Embed(Volume volume, Transaction transaction)
        {
            if (Hierarchy.PrefabRoot is { } root && root.scene == volume.gameObject.scene)
                throw new ToolException("invalid_reference", "A prefab cannot store a volume profile, so the volume needs one that is an asset. Give volume_create a profile_path, or set the Volume's profile.");

            VolumeProfile profile = ScriptableObject.CreateInstance<VolumeProfile>();
            profile.name = $"{volume.name} Profile";
            transaction.Created(profile);
            transaction.Record(volume);
            return volume.sharedProfile = profile;
        }

        /// <summary>A running game may have given the volume a copy of its own. Reading that property in any other case would make one.</summary>
        public static VolumeProfile? UsedBy(Volume volume) =>
            EditorApplication.isPlaying && volume.HasInstantiatedProfile() ? volume.profile : volume.sharedProfile == null ? null : volume.sharedProfile;

        /// <summary>Returns the profile that one of the two arguments names. A volume without a profile gets one.</summary>
        public static VolumeProfile Chosen(string? target, string? path, Transaction transaction)
        {
            if ((target is null) == (path is null))
                throw new ToolException(target is null ? "missing_argument" : "invalid_argument", "Give either target, which is the volume's GameObject, or profile_path.");
            if (path != null)
                return Resolver.Asset<VolumeProfile>(path);

            Volume volume = SceneVolumes.Find(target!);
            VolumeProfile profile = UsedBy(volume) ?? Embed(volume, transaction);
            if (EditorUtility.IsPersistent(profile))
                transaction.Note($"Saved {AssetDatabase.GetAssetPath(profile)}, which other volumes may use too.");
            else
                transaction.Touch(volume);
            return profile;
        }

        /// <summary>Runs a change to the profile or its effects, and saves the profile if it is an asset.</summary>
        public static T Change<T>(VolumeProfile profile, Transaction transaction, Func<VolumeProfile, T> change)
        {
            bool isAsset = EditorUtility.IsPersistent(profile);
            profile = isAsset ? StoredProperties.ReadyToWrite(profile) : profile;
            T result = change(profile);
            if (isAsset)
                AssetFiles.Save(profile);
#if HAS_DEFAULT_PROFILES

            // The pipeline caches the values of the project's and the quality level's default profiles.
            if (VolumeManager.instance.isInitialized)
                VolumeManager.instance.OnVolumeProfileChanged(profile);
#endif
            return result;
        }

        private static VolumeProfile Create(string path, Transaction transaction)
        {
            VolumeProfile profile = ScriptableObject.CreateInstance<VolumeProfile>();
            AssetFiles.Create(profile, path, transaction);
            return profile;
        }
    }
}

#nullable enable
using System;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// One of a renderer's material slots. It never reads <c>Renderer.materials</c>, which would copy all the
    /// materials without recording that for Undo.
    /// </summary>
    internal sealed class RendererSlot
    {
        private const string UniqueFolder = "Assets/Materials";
        private const string InstanceSuffix = " (Instance)";

        private readonly Renderer renderer;
        private readonly int index;

        public RendererSlot(string target, SearchMethod? searchMethod, int slot)
        {
            renderer = RendererOf(Resolver.GameObject(target, searchMethod?.ToString()));
            index = slot;
            int count = renderer.sharedMaterials.Length;
            if (index < 0 || (index >= count && index > 0))
                throw new ToolException("out_of_range", $"{Place} does not exist: the renderer has {count}, from 0. To add slots, set its sharedMaterials with manage_components.");
        }

        private string Place => $"Slot {index} of '{Resolver.PathOf(renderer.gameObject)}'";

        private Material? Current => renderer.sharedMaterials.ElementAtOrDefault(index);

        public SuccessResponse Assign(Material material) => Transaction.Run("Assign material", transaction =>
        {
            Put(material, transaction);
            return Reply($"{Place} has '{material.name}' now.{(Block().isEmpty ? "" : " A property block overrides some of its values.")}", null);
        });

        public SuccessResponse SetColor(JToken color, string? property, ColorMode mode)
        {
            Material? current = Current;
            if (current == null)
                throw new ToolException("not_found", $"{Place} has no material. Give it one with assign_material_to_renderer.");

            string name = Materials.ColorIn(current.shader, property);
            if (mode == ColorMode.property_block && name == MaterialEmission.ColorName && MaterialEmission.IsSwitchedOff(current))
                throw new ToolException("emission_off", $"Emission is switched off in '{current.name}', and a property block cannot switch it on. Use mode instance, create_unique or shared.");
            if (mode == ColorMode.property_block)
                return Tint(name, Values.Color(MaterialSlot.ColorFor(current.shader, name, color), "color"));

            return Transaction.Run("Set renderer color", transaction =>
            {
                Material material = mode switch
                {
                    ColorMode.instance => Instance(current, transaction),
                    ColorMode.create_unique => Unique(current, transaction),
                    _ => Shared(current, transaction),
                };
                JObject written = Materials.Write(material, new JObject { [name] = color }, transaction);
                return Reply($"{Place} has the colour now, in '{material.name}'.{ClearTint(name)}", written);
            });
        }

        /// <summary>A trail, a line or particles often share an object with its mesh or sprite, which is then the one that is meant.</summary>
        private static Renderer RendererOf(GameObject owner)
        {
            Renderer[] all = owner.GetComponents<Renderer>();
            if (all.Length <= 1)
                return (Renderer)Resolver.Component(owner, typeof(Renderer).FullName);

            return all.Where(each => each is not (TrailRenderer or LineRenderer or ParticleSystemRenderer)).ToList() is { Count: 1 } shapes ? shapes[0] : throw new ToolException(
                "ambiguous", $"'{Resolver.PathOf(owner)}' has these renderers: {string.Join(", ", all.Select(each => each.GetType().Name))}. Set the sharedMaterials of one with manage_components.");
        }

        private Material Shared(Material current, Transaction transaction)
        {
            if (!EditorUtility.IsPersistent(current))
                transaction.Touch(renderer);
            else if (AssetFiles.ObstacleTo(AssetDatabase.GetAssetPath(current)) != null || !AssetDatabase.IsNativeAsset(current))
                throw new ToolException("read_only", $"'{current.name}' is built in, or part of a package or a model, and cannot be changed. Use mode create_unique.");
            return current;
        }

        /// <summary>Always makes a new copy, because a duplicated object may share the previous one.</summary>
        private Material Instance(Material current, Transaction transaction)
        {
            if (Hierarchy.PrefabPath != null)
                throw new ToolException("invalid_argument", "A prefab cannot hold a material that is not an asset. Use mode create_unique.");

            var copy = new Material(current) { name = current.name.Replace(InstanceSuffix, "") + InstanceSuffix, hideFlags = HideFlags.None };
            transaction.Created(copy);
            Put(copy, transaction);
            return copy;
        }

        /// <summary>Always makes a new file, because other objects may now use the previous one.</summary>
        private Material Unique(Material current, Transaction transaction)
        {
            string name = Regex.Replace(renderer.gameObject.name, @"\W+", "_");
            AssetFiles.CreateFolder(Resolver.AssetPath(UniqueFolder), transaction);
            string path = AssetDatabase.GenerateUniqueAssetPath(Resolver.AssetPath($"{UniqueFolder}/{name.Substring(0, Math.Min(name.Length, 60))}_Material{Materials.Extension}"));
            var copy = new Material(current) { hideFlags = HideFlags.None };
            AssetFiles.Create(copy, path, transaction);
            Put(copy, transaction);
            return copy;
        }

        private SuccessResponse Tint(string name, Color color)
        {
            MaterialPropertyBlock block = Block();
            block.SetColor(name, color);
            renderer.SetPropertyBlock(block, index);
            renderer.GetPropertyBlock(block, index);
            return Reply(
                $"{Place} is tinted by a property block, which is not saved and which Undo does not take back. For a colour that lasts, use mode create_unique.",
                new JObject { [name] = Values.Show(block.GetColor(name)) });
        }

        private MaterialPropertyBlock Block()
        {
            var block = new MaterialPropertyBlock();
            renderer.GetPropertyBlock(block, index);
            return block;
        }

        /// <summary>
        /// Clears the whole property block. Its tint would hide the material's colour, and a single value
        /// cannot be removed from a block.
        /// </summary>
        private string ClearTint(string name)
        {
            if (!Block().HasColor(name))
                return "";

            renderer.SetPropertyBlock(null, index);
            return " The property block that tinted it is cleared.";
        }

        private void Put(Material material, Transaction transaction)
        {
            Material?[] materials = renderer.sharedMaterials is { Length: > 0 } slots ? slots : new Material?[1];
            materials[index] = material;
            transaction.Record(renderer);
            renderer.sharedMaterials = materials;
        }

        private SuccessResponse Reply(string message, JObject? written)
        {
            var data = new JObject { ["renderer"] = Resolver.Describe(renderer), ["slot"] = index, ["material"] = Resolver.Describe(Current) };
            if (written != null)
                data["properties"] = written;
            return new SuccessResponse(message, data);
        }
    }
}

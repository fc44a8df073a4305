using UnityEngine;

/// <summary>An asset that refers to one sprite.</summary>
public class SelftestPortrait : ScriptableObject
{
    public Sprite picture;
}

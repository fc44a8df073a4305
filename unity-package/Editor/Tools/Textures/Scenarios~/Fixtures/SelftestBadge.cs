using UnityEngine;

/// <summary>A component that refers to one sprite.</summary>
public class SelftestBadge : MonoBehaviour
{
    public Sprite picture;
}
